import { readSettingsFile, settingsFile } from '../../adapters/settings-files.js';
import { proposalsIn } from '../../core/chats/distillates.js';
import type { Settings } from '../../core/settings/settings.js';
import { proposedMemories } from '../../core/sharing/shared.js';
import type { Store } from '../../core/store/store.js';
import { overviewOfJobs } from '../../operations/jobs/jobs.js';
import { activeTaskId } from '../../operations/tasks/active.js';
import type { Workspace } from '../../operations/workspace/workspace.js';

export interface Pulse {
  project?: { name: string; root: string };
  settings: Settings;
  /** What each settings file sets. */
  layers: Record<'user' | 'project', Record<string, unknown>>;
  /** It differs whenever any process has changed what the views show. */
  version: string;
  jobs: Awaited<ReturnType<typeof overviewOfJobs>>['jobs'];
}

const WRITES = `SELECT data_version || '.' || total_changes() FROM pragma_data_version`;
/** The catalog gets a new revision whenever a memory comes or goes, so nothing that grows with the store is counted. */
const CONTENT = `SELECT (SELECT max(revision) FROM catalog), (SELECT max(rowid) FROM events),
  (SELECT max(rowid) FROM injections), (SELECT count(*) FROM shared)`;

const versions = new WeakMap<Store, { writes?: string; content: unknown }>();

/** Reading fills caches in the store, so a view that reloaded after every write would never stop. */
function versionOf(store: Store): unknown {
  const writes = store.value<string>(WRITES);
  if (versions.get(store)?.writes !== writes) {
    const content = [
      Object.values(store.get<object>(CONTENT)!),
      proposalsIn(store).length,
      proposedMemories(store).length,
    ];
    versions.set(store, { writes, content });
  }
  return versions.get(store)!.content;
}

/** All that the editor watches, cheap enough to ask for every few seconds. */
export async function pulse(workspace: Workspace): Promise<Pulse> {
  const { project, settings, folders } = workspace;
  const stores = await workspace.stores();
  return {
    project: project && { name: project.name, root: project.root },
    settings,
    layers: {
      user: readSettingsFile(settingsFile(folders)),
      project: project ? readSettingsFile(settingsFile(folders, project.id)) : {},
    },
    version: JSON.stringify([stores.map(versionOf), project && (await activeTaskId(workspace))]),
    jobs: (await overviewOfJobs(workspace)).jobs,
  };
}
