// What setup does besides connecting agents.
import { launcherFile } from '../../adapters/agents/launcher.js';
import { hookPlaces } from '../../adapters/git/hook-files.js';
import { GIT_HOOKS } from '../../adapters/git/hook-script.js';
import type { Repository } from '../../adapters/git/layout.js';
import { stampOf } from '../../core/disk.js';
import { toTacitError } from '../../core/errors.js';
import { plural } from '../../core/render/text.js';
import type { Check, Finding } from '../admin/findings.js';
import { capture } from '../git/capture.js';
import { type HookChange, installGitHooks, removeGitHooks } from '../git/hooks.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Report, SetupInput } from './setup.js';

const name = 'Git hooks';

async function planGitHooks(repository: Repository, remove: boolean | undefined): Promise<Report['changes']> {
  const changes: Report['changes'] = [];
  for (const hook of GIT_HOOKS) {
    const places = await hookPlaces(repository, hook);
    for (const place of remove ? places : places.slice(0, 1)) {
      if (place.isEntered() !== Boolean(remove)) continue;
      const action = remove && place.goesWithEntry() ? 'delete' : stampOf(place.file) ? 'update' : 'create';
      changes.push({ client: 'git', file: place.file, action, what: `${hook} hook` });
    }
  }
  return changes;
}

function leftToUser({ file, line, outcome }: HookChange, remove: boolean | undefined): Finding {
  const reason = outcome === 'manual' ? 'cannot be edited safely' : 'is part of the work tree';
  return {
    name,
    state: 'warning',
    detail: `${file} ${reason}, and was left as it is.`,
    hint: `${remove ? 'Take out' : 'Add'} this line: ${line}`,
  };
}

const connectGit =
  (repository: Repository, { remove, preview, editTracked }: SetupInput, report: Report): Check =>
  async (workspace) => {
    const planned = await planGitHooks(repository, remove);
    if (preview) {
      report.changes.push(...planned);
      return [];
    }
    const launcher = launcherFile(workspace.folders);
    const hooks = await (remove
      ? removeGitHooks(workspace, { editTracked })
      : installGitHooks(workspace, { launcher, editTracked }));
    const left = hooks.filter(({ outcome }) => outcome === 'manual' || outcome === 'needs-consent');
    report.changes.push(...planned.filter(({ file }) => !left.some((hook) => hook.file === file)));
    report.tracked.push(...left.flatMap(({ outcome, file }) => (outcome === 'needs-consent' ? file : [])));
    if (left.length) return left.map((hook) => leftToUser(hook, remove));
    return hooks.length ? [{ name, state: 'ok', detail: remove ? 'Removed.' : 'New commits are taken in.' }] : [];
  };

const takeInHistory: Check = async (workspace) => {
  const { captured, notices } = await capture.run(workspace, {});
  const outcome = captured ? `Took in ${plural(captured, 'new commit')}.` : 'Up to date.';
  return [{ name: 'History', state: 'ok', detail: [outcome, ...notices].join(' ') }];
};

/** Recall works by keywords without the model, so a failure is no reason to stop. */
const fetchModel: Check = async (workspace) => {
  try {
    const { fetched } = await (await import('../models/fetch-model.js')).fetchModel.run(workspace, {});
    return [{ name: 'Model', state: 'ok', detail: fetched ? 'Fetched.' : 'Already here.' }];
  } catch (error) {
    const hint = 'Recall goes by keywords until `tacit index` can fetch it.';
    return [{ name: 'Model', state: 'warning', detail: toTacitError(error).message, hint }];
  }
};

export function projectSteps(
  { project, settings }: Workspace,
  options: SetupInput,
  report: Report,
): Record<string, Check> {
  const repository = options.repository ? project?.repository : undefined;
  const connecting = !options.remove && !options.preview;
  return {
    ...(repository && { [name]: connectGit(repository, options, report) }),
    ...(connecting && repository && settings.enabled && { History: takeInHistory }),
    ...(connecting && options.model && settings.embedder === 'local' && { Model: fetchModel }),
  };
}
