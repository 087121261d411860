import { readSettingsFile, settingsFile } from '../../adapters/settings-files.js';
import type { Settings } from '../../core/settings/settings.js';
import { overviewOfJobs } from '../../operations/jobs/jobs.js';
import type { Workspace } from '../../operations/workspace/workspace.js';

export interface Pulse {
  project?: { name: string; root: string };
  settings: Settings;
  /** What each settings file sets. */
  layers: Record<'user' | 'project', Record<string, unknown>>;
  /** It differs whenever any process has written to a store. */
  version: string;
  jobs: Awaited<ReturnType<typeof overviewOfJobs>>['jobs'];
}

const VERSION = `SELECT data_version || '.' || total_changes() FROM pragma_data_version`;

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
    version: stores.map((store) => `${store.manifest.database} ${store.value<string>(VERSION)}`).join(),
    jobs: (await overviewOfJobs(workspace)).jobs,
  };
}
