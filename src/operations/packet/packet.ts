import * as z from 'zod/mini';
import { shortId } from '../../core/memory/ids.js';
import { maskSecrets } from '../../core/redact/redact.js';
import { wrapForModel } from '../../core/render/for-model.js';
import { inline, layOut, type Section } from '../../core/render/packet.js';
import { age, estimateTokens, plural } from '../../core/render/text.js';
import { lazySchema } from '../../core/validate.js';
import { relevantTo } from '../chats/relevant.js';
import { catchUp } from '../git/catch-up.js';
import type { Result } from '../results.js';
import { activeTaskId } from '../tasks/active.js';
import { type Task, taskSchema, toTask } from '../tasks/tasks.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Item, Sources } from './sources.js';

const SECTIONS = {
  pinned: { heading: 'Pinned', tokens: 200, essential: true },
  relevant: { heading: 'Relevant', tokens: 120, essential: true },
  nextSteps: { heading: 'Next steps of the task', tokens: 60 },
  notes: { heading: 'Notes on the task', tokens: 60 },
  preferences: { heading: 'Preferences', tokens: 50 },
  handOff: { heading: 'Last conversation', tokens: 120 },
  recent: { heading: 'Recent work', tokens: 25 },
} satisfies Record<string, Omit<Section<Item>, 'items'>>;

type SectionName = keyof typeof SECTIONS;
const NAMES = Object.keys(SECTIONS) as SectionName[];
const FILES_NAMED = 3;

export const outlineSchema = lazySchema(() =>
  z.object({
    repository: z.optional(
      z.object({ name: z.string(), branch: z.optional(z.string()), uncommitted: z.optional(z.array(z.string())) }),
    ),
    task: z.optional(taskSchema()),
    /** The ids of the results that each section shows. */
    sections: z.record(z.enum(NAMES), z.array(z.string())),
    omitted: z.int(),
  }),
);

type Outline = z.output<ReturnType<typeof outlineSchema>>;

export interface Packet extends Outline {
  /** Markdown that is still to be wrapped for a model. The budget leaves room for that. */
  body: string;
  results: Result[];
}

async function describeRepository(workspace: Workspace): Promise<Outline['repository']> {
  const { project } = workspace;
  const uncommitted =
    project?.repository && (await (await import('../../adapters/git/status.js')).uncommittedFiles(project.repository));
  return project && { name: project.name, branch: (await workspace.checkout()).branch, uncommitted };
}

function repositoryLine({ name, branch, uncommitted: files }: NonNullable<Outline['repository']>): string {
  const named =
    files
      ?.slice(0, FILES_NAMED)
      .map((file) => inline(file, 50))
      .join(', ') ?? '';
  const state = files?.length
    ? `${plural(files.length, 'uncommitted file')}: ${named}${files.length > FILES_NAMED ? ', …' : ''}`
    : files && 'nothing uncommitted';
  return maskSecrets(
    [`Project ${inline(name, 60)}`, branch && `on ${inline(branch, 60)}`, state].filter(Boolean).join(', '),
  );
}

const taskLine = ({ id, title, time }: Task, now: number): string =>
  `Active task: ${inline(title, 160)} (${shortId(id)}, started ${age(time, now)})`;

async function relevantItems(workspace: Workspace, query: string | undefined, now: number): Promise<Item[]> {
  if (!query) return [];
  const { results, cards } = await relevantTo(workspace, { query, now });
  return cards.map((card, at) => ({ card, result: results[at]! }));
}

/** What a conversation should know at its start. `now` is in milliseconds since the epoch. */
export async function buildPacket(
  workspace: Workspace,
  {
    query,
    budget = workspace.settings.packetBudget,
    now = Date.now(),
  }: { query?: string; budget?: number; now?: number } = {},
): Promise<Packet> {
  const [repository] = await Promise.all([describeRepository(workspace), catchUp(workspace)]);
  const [store, active] = [await workspace.existingStore('repo'), await activeTaskId(workspace)];
  const held = active ? await workspace.find(active) : undefined;
  const task = held && toTask(held, active);
  const sources = new Sources(workspace, await workspace.stores(), now);
  const items: Record<SectionName, Item[]> = {
    pinned: await sources.pinned(),
    relevant: await relevantItems(workspace, query, now),
    ...(await sources.taskNotes(held)),
    preferences: await sources.preferences(),
    handOff: store ? await sources.handOff(store) : [],
    recent: store ? await sources.recentWork(store) : [],
  };
  const seen = new Set([active]);
  const isFirst = ({ result }: Item): boolean => !seen.has(result.id) && Boolean(seen.add(result.id));
  const { body, shown, omitted } = layOut(
    [repository && repositoryLine(repository), task && taskLine(task, now)].filter((line) => line !== undefined),
    NAMES.map((name) => ({ ...SECTIONS[name], items: items[name].filter(isFirst) })),
    budget - estimateTokens(wrapForModel('')),
  );
  const sections = Object.fromEntries(NAMES.map((name, at) => [name, shown[at]!.map(({ result }) => result.id)]));
  return {
    body,
    results: shown.flat().map(({ result }) => result),
    repository,
    task,
    sections: sections as Outline['sections'],
    omitted,
  };
}
