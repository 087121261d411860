import { spaceOf } from '../../core/search/vector-space.js';
import type { Check, Finding } from '../admin/findings.js';
import { overviewOfJobs } from '../jobs/jobs.js';
import type { Workspace } from '../workspace/workspace.js';
import { embedderOf } from './embedder.js';
import { yieldsToRival } from './rival-embedders.js';
import { attemptsToday, summarizerOf } from './summarizer.js';

const STATES = { off: 'ok', missing: 'warning', failing: 'failed' } as const;

async function rivals(workspace: Workspace, embedder: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const scope of ['repo', 'user'] as const) {
    const store = await workspace.existingStore(scope);
    if (!store || !(await yieldsToRival(workspace, store, embedder))) continue;
    const memory = scope === 'repo' ? "This project's memory" : 'Your user memory';
    const detail = `${memory} is searched by words here, since other settings chose ${spaceOf(store)?.embedder} for it.`;
    const hint = 'Choose one embedder everywhere, then run `tacit index`.';
    findings.push({ name: 'Vectors', state: 'warning', detail, hint });
  }
  return findings;
}

const embedderCheck =
  (tryIt: boolean): Check =>
  async (workspace) => {
    const chosen = await embedderOf(workspace);
    if (chosen.state !== 'ready') return [{ name: 'Embedder', state: STATES[chosen.state], detail: chosen.reason }];
    const [vector] = tryIt ? await chosen.embedder.embed(['Health check']) : [];
    const proof = vector ? ` answered with ${vector.length} dimensions.` : '';
    return [
      { name: 'Embedder', state: 'ok', detail: chosen.embedder.id + proof },
      ...(await rivals(workspace, chosen.embedder.id)),
    ];
  };

/** It makes no request, since each costs money. A request that failed shows under the jobs. */
const summarizerCheck: Check = async (workspace) => {
  const { summarizer, summariesPerDay } = workspace.settings;
  if (summarizer === 'none') return [];
  const name = (await summarizerOf(workspace))?.name ?? "The editor's model";
  const used = attemptsToday(await workspace.existingStore('user'));
  const detail = `${name} is configured; ${used} of today's ${summariesPerDay} attempts are used.`;
  return [{ name: 'Summarizer', state: used < summariesPerDay ? 'ok' : 'warning', detail }];
};

const jobsCheck: Check = async (workspace): Promise<Finding[]> => {
  const { counts, jobs } = await overviewOfJobs(workspace);
  if (counts.pending + counts.running + counts.failed === 0) return [];
  const detail = `${counts.pending} pending, ${counts.running} running, ${counts.failed} failed.`;
  const troubled = jobs.find(({ note }) => note);
  if (!troubled) return [{ name: 'Jobs', state: 'ok', detail }];
  const hint = 'See `tacit jobs`; `tacit jobs retry` tries again.';
  return [{ name: 'Jobs', state: 'warning', detail: `${detail} ${troubled.kind}: ${troubled.note}`, hint }];
};

export const modelStatus: Record<string, Check> = {
  Embedder: embedderCheck(false),
  Summarizer: summarizerCheck,
  Jobs: jobsCheck,
};

export const modelChecks: Record<string, Check> = { ...modelStatus, Embedder: embedderCheck(true) };
