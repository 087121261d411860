/** Elements that clients put into the user's message: hook output, reminders, editor state and command output. */
const WRAPPER =
  /<(hook_context|system[-_]reminder|ide_[a-z_]{1,20}|task-notification|local-command-[a-z]{1,20}|command-(?:name|message|args)|bash-(?:input|stdout|stderr))>/g;

/** What the user typed. An element that is never closed is the user's own mention of it. */
export function withoutWrappers(message: string): string {
  const unclosed = new Set<string>();
  let [kept, from] = ['', 0];
  for (const { 1: name, index } of message.matchAll(WRAPPER)) {
    if (index < from || unclosed.has(name!)) continue;
    const end = message.indexOf(`</${name}>`, index);
    if (end < 0) unclosed.add(name!);
    else [kept, from] = [kept + message.slice(from, index), end + `</${name}>`.length];
  }
  return (kept + message.slice(from)).trim();
}
