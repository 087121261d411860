const withOneLetterDropped = (word: string): string[] =>
  Array.from({ length: word.length + 1 }, (_, at) => word.slice(0, at) + word.slice(at + 1));

/** The names that are one slip of the finger away from a word or, failing any, that start with it. */
export function nearMisses(word: string, names: readonly string[]): string[] {
  const typed = word.slice(0, 40).toLowerCase();
  const forms = new Set(withOneLetterDropped(typed));
  const slips = names.filter((name) => withOneLetterDropped(name).some((form) => forms.has(form)));
  return slips.length ? slips : names.filter((name) => name.startsWith(typed));
}
