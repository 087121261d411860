import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { newId } from '../../core/memory/ids.js';
import { prepareMemory } from '../../core/memory/record.js';
import { age } from '../../core/render/text.js';
import { backupIsDue, listBackups, takeBackup } from '../../core/store/backups.js';
import { checkIntegrity } from '../../core/store/integrity.js';
import { removeMemories } from '../../core/store/remove.js';
import { saveDrafts } from '../../core/store/save.js';
import { gitChecks } from '../git/checks.js';
import { modelChecks } from '../models/checks.js';
import { defineOperation } from '../operation.js';
import { recall } from '../search/recall.js';
import { setupChecks } from '../setup/checks.js';
import { teamChecks } from '../team/checks.js';
import { type Check, findingSchema, runChecks } from './findings.js';
import { identityCheck } from './status.js';

const storeCheck =
  (name: string, scope: 'repo' | 'user'): Check =>
  async (workspace) => {
    const store = await workspace.existingStore(scope);
    if (!store) return [];
    checkIntegrity(store);
    if (backupIsDue(store)) takeBackup(store);
    const backup = listBackups(store.folder)[0];
    const backedUp = backup ? `; backed up ${age(new Date(backup.time).toISOString())}` : '';
    return [{ name, state: 'ok', detail: `Its key works and every page is intact${backedUp}.` }];
  };

/** The probe is session memory of a conversation of its own, so that nobody else sees it and it lapses if we are killed. */
const roundTrip: Check = async (workspace) => {
  const session = newId();
  const text = `Health check ${session}`;
  const store = await workspace.storeFor('session');
  const { id } = saveDrafts(store, [prepareMemory({ text, scope: 'session', session }, 'auto')])[0]!;
  try {
    const { results } = await recall.run(workspace.as({ session }), { query: text, scope: 'session' });
    if (results[0]?.id !== id)
      throw new TacitError('internal', 'A memory was saved but could not be recalled.', { hint: 'Run `tacit index`.' });
  } finally {
    removeMemories(store, [(await workspace.find(id)).memory]);
  }
  return [{ name: 'Save and recall', state: 'ok', detail: 'Saved a test memory, recalled it and removed it.' }];
};

const enabledCheck: Check = ({ settings }) =>
  settings.enabled
    ? []
    : [{ name: 'Enabled', state: 'warning', detail: 'Tacit is turned off here.', hint: 'Run `tacit on`.' }];

export const doctor = defineOperation({
  summary: 'Check the stores, keys and connections by using them',
  effect: 'manage',
  input: z.strictObject({}),
  output: () => z.object({ healthy: z.boolean(), findings: z.array(findingSchema()) }),
  async run(workspace) {
    const findings = await runChecks(workspace, {
      'Project store': storeCheck('Project store', 'repo'),
      'User store': storeCheck('User store', 'user'),
      'Save and recall': roundTrip,
      Enabled: enabledCheck,
      Identity: identityCheck,
      ...gitChecks,
      ...modelChecks,
      ...setupChecks,
      ...teamChecks,
    });
    return { healthy: findings.every(({ state }) => state !== 'failed'), findings };
  },
});
