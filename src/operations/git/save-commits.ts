import { setImmediate } from 'node:timers/promises';
import { readCommits, resolveCommits } from '../../adapters/git/history.js';
import { noteClone } from '../../core/history/captured.js';
import { type Circumstances, type Commit, commitRecord, revertedBy } from '../../core/history/commit.js';
import type { Draft } from '../../core/memory/record.js';
import { inBulk } from '../memory/in-bulk.js';
import { draftMemory, storeDrafts } from '../memory/write.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Clone } from './clone.js';

/** Each batch is one transaction, so an interrupted capture keeps its work and other writers get a turn. */
const BATCH = 2000;

export interface Saving {
  describe: (commit: Commit) => Promise<Circumstances>;
  onSaved: (commit: Commit, id: string) => void;
}

/** Saves the commits in the order given, and returns how many were new. */
export function saveCommits(
  workspace: Workspace,
  clone: Clone,
  shas: readonly string[],
  saving: Saving,
): Promise<number> {
  const save = (): Promise<number> => saveBatches(workspace, clone, shas, saving);
  return shas.length > BATCH ? inBulk(workspace, clone.store, save) : save();
}

async function saveBatches(
  workspace: Workspace,
  clone: Clone,
  shas: readonly string[],
  saving: Saving,
): Promise<number> {
  const read = (from: number): Promise<Commit[]> => readCommits(clone.repository, shas.slice(from, from + BATCH));
  let saved = 0;
  let commits = await read(0);
  for (let done = 0; done < shas.length; done += BATCH) {
    if (shas.length > BATCH) workspace.progress({ label: 'Capturing commits', done, total: shas.length });
    const [count, next] = await Promise.all([saveBatch(workspace, clone, commits, saving), read(done + BATCH)]);
    saved += count;
    commits = next;
  }
  return saved;
}

async function saveBatch(
  workspace: Workspace,
  clone: Clone,
  commits: Commit[],
  { describe, onSaved }: Saving,
): Promise<number> {
  const full = await resolveCommits(
    clone.repository,
    commits.flatMap(revertedBy).filter((sha) => sha.length < 40),
  );
  const drafts: Draft[] = [];
  for (const commit of commits) {
    const reverts = revertedBy(commit).map((sha) => full.get(sha) ?? sha);
    drafts.push(await draftMemory(workspace, commitRecord(commit, { ...(await describe(commit)), reverts })));
    // Git is reading the next batch meanwhile, and would stall on a full pipe.
    if (drafts.length % 50 === 0) await setImmediate();
  }
  const shas = commits.map(({ sha }) => sha);
  const outcomes = await storeDrafts(workspace, drafts, { alongside: (store) => noteClone(store, clone.id, shas) });
  outcomes.forEach(({ id }, index) => onSaved(commits[index]!, id));
  return outcomes.filter(({ outcome }) => outcome === 'saved').length;
}
