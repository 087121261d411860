import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { openSecrets } from '../../adapters/keys/secrets.js';
import { logFile } from '../../adapters/log.js';
import { shortId } from '../../core/memory/ids.js';
import type { Store } from '../../core/store/store.js';
import { gitStatus } from '../git/checks.js';
import { modelStatus } from '../models/checks.js';
import { defineOperation } from '../operation.js';
import { setupStatus } from '../setup/checks.js';
import { teamStatus } from '../team/checks.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Check, findingSchema, runChecks } from './findings.js';

const storeSchema = () =>
  z.object({
    scope: z.enum(['repo', 'user']),
    folder: z.string(),
    memories: z.int(),
    kinds: z.record(z.string(), z.int()),
    trashed: z.int(),
    bytes: z.int(),
    keys: z.array(z.string()),
  });

function describeStore(
  workspace: Workspace,
  store: Store,
  scope: 'repo' | 'user',
): z.output<ReturnType<typeof storeSchema>> {
  const counts = store.all<{ kind: string; count: number }>(
    'SELECT kind, count(*) AS count FROM memories GROUP BY kind',
  );
  const secrets = openSecrets(workspace.resources.keySources);
  const sizeOf = (suffix: string): number =>
    statSync(join(store.folder, store.manifest.database + suffix), { throwIfNoEntry: false })?.size ?? 0;
  return {
    scope,
    folder: store.folder,
    memories: counts.reduce((sum, { count }) => sum + count, 0),
    kinds: Object.fromEntries(counts.map(({ kind, count }) => [kind, count])),
    trashed: store.value<number>('SELECT count(*) FROM trash')!,
    bytes: sizeOf('') + sizeOf('-wal'),
    keys: store.manifest.slots.map((slot) => secrets.describe(slot)),
  };
}

export const identityCheck: Check = ({ project }) => {
  if (!project?.resembles) return [];
  const other = shortId(project.resembles);
  const hint = `If they are one project, run \`tacit project link ${other}\`; if not, \`tacit project split\`.`;
  return [
    {
      name: 'Identity',
      state: 'warning',
      detail: `This repository resembles project ${other}, and is kept apart from it.`,
      hint,
    },
  ];
};

export const status = defineOperation({
  summary: 'Show the project, its stores and what is working',
  effect: 'manage',
  input: z.strictObject({}),
  output: () =>
    z.object({
      enabled: z.boolean(),
      project: z.nullable(
        z.object({ id: z.string(), name: z.string(), root: z.string(), branch: z.optional(z.string()) }),
      ),
      stores: z.array(storeSchema()),
      log: z.string(),
      findings: z.array(findingSchema()),
    }),
  async run(workspace) {
    const { project, settings, folders } = workspace;
    const stores = [];
    for (const scope of ['repo', 'user'] as const) {
      const store = await workspace.existingStore(scope);
      if (store) stores.push(describeStore(workspace, store, scope));
    }
    return {
      enabled: settings.enabled,
      project: project
        ? { id: project.id, name: project.name, root: project.root, branch: (await workspace.checkout()).branch }
        : null,
      stores,
      log: logFile(folders.logs),
      findings: await runChecks(workspace, {
        Identity: identityCheck,
        ...gitStatus,
        ...modelStatus,
        ...setupStatus,
        ...teamStatus,
      }),
    };
  },
});

export const init = defineOperation({
  summary: "Create the project's store and key now, as the first save would",
  effect: 'manage',
  input: status.input,
  output: status.output,
  async run(workspace) {
    await workspace.storeFor('repo');
    return status.run(workspace, {});
  },
});
