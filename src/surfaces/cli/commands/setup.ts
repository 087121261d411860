import type { Finding } from '../../../operations/admin/findings.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand, type Invocation } from '../command.js';
import { formatFindings, table } from '../format.js';

type Setup = Omit<Invocation, 'options'> & { options: { remove?: boolean; 'dry-run'?: boolean } };
type Outcome = OutputOf<'setup'>;

async function describePlan({ options, workspace }: Setup, { changes }: Outcome): Promise<string> {
  const { folders, project, settings } = await workspace();
  const short = (file: string): string =>
    file.startsWith(folders.home) ? `~${file.slice(folders.home.length)}` : file;
  const rows = changes.map(({ client, action, file, what }) => [client, action, short(file), what]);
  const further = [
    project?.repository && "take in this repository's history",
    settings.embedder === 'local' && 'fetch the embedding model if it is missing',
  ].filter(Boolean);
  return [
    rows.length
      ? `Tacit will ${options.remove ? 'take its entries out of' : 'add its entries to'} these files:\n${table(rows, '  ')}`
      : 'No file needs to change.',
    ...(further.length && !options.remove ? [`It will also ${further.join(' and ')}.`] : []),
  ].join('\n');
}

/** `--yes` is not consent to this: the user chose to keep no usable key on this machine. */
async function offerKeys({ terminal, call }: Setup, { locked }: Outcome): Promise<boolean> {
  let added = false;
  for (const scope of locked) {
    const question = `Agents cannot get the key of the ${scope === 'user' ? 'user' : 'project'} store. Keep it in the OS keychain too, or in a private key file if there is none?`;
    if (!(await terminal.offer(question))) continue;
    await call('moveKey', { scope, to: 'local', keep: true });
    added = true;
  }
  return added;
}

/** Asks about what setup left undone, and has it done. */
async function followUp(invocation: Setup, outcome: Outcome): Promise<Outcome> {
  const { options, terminal, call } = invocation;
  const addedKey = await offerKeys(invocation, outcome);
  const editTracked =
    outcome.tracked.length > 0 &&
    (await terminal.offer(`Change ${outcome.tracked.join(' and ')}? It will show in git status.`));
  if (!addedKey && !editTracked) return outcome;
  const again = await call('setup', { clients: [], remove: options.remove, model: false, editTracked });
  const isRedone = ({ name }: Finding): boolean => name === 'Access for agents' || name === 'Git hooks';
  return {
    ...again,
    changes: [...outcome.changes, ...again.changes],
    findings: [...outcome.findings.filter((finding) => !isRedone(finding)), ...again.findings.filter(isRedone)],
  };
}

async function runSetup(invocation: Setup): Promise<number> {
  const { args, options, terminal, call } = invocation;
  const clients = args.length ? args : undefined;
  const request = { clients, remove: options.remove, repository: !(options.remove && clients) };
  let outcome = await call('setup', { ...request, preview: true });
  const plan = await describePlan(invocation, outcome);
  if (!options['dry-run']) {
    terminal.note(`${plan}\n`);
    if (outcome.changes.length || !options.remove) await terminal.confirm('Go ahead?');
    outcome = await followUp(invocation, await call('setup', request));
  }
  terminal.show(outcome, (paint) =>
    [options['dry-run'] && plan, formatFindings(outcome.findings, paint)].filter(Boolean).join('\n'),
  );
  return outcome.findings.some(({ state }) => state === 'failed') ? 1 : 0;
}

export const commands: Commands = {
  setup: defineCommand({
    summary: "Connect your coding agents and this repository's git hooks",
    details:
      'It shows what it will change and asks first. With no client named, it connects those that are installed: copilot, claude, codex, gemini, cursor, windsurf, zed, opencode, cline.',
    args: '[client...]',
    options: {
      remove: { type: 'boolean', description: 'Undo it. With clients named, only for those. Memories stay' },
      'dry-run': { type: 'boolean', description: 'Only show what would change' },
    },
    confirms: true,
    examples: ['setup', 'setup claude codex --yes', 'setup --remove'],
    run: runSetup,
  }),
};
