import { derivedId } from '../memory/ids.js';
import type { Memory } from '../memory/memory.js';

/**
 * Ids that a commit's memory shares with its form after an amend, rebase or cherry-pick, which keep the author and the
 * author's time: one for its subject and one for its body. Tombstones hold them, so they must never change.
 */
export function rewriteMarksOf({ kind, time, details, text }: Memory): string[] {
  if (kind !== 'commit' || typeof details?.email !== 'string') return [];
  const authorship = [details.email, String(Date.parse(time))];
  const [subject = '', ...body] = text.split('\n');
  return [subject, body.join('\n').trim()].filter(Boolean).map((part) => derivedId('commit', ...authorship, part));
}
