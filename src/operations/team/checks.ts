import { describeAddress } from '../../adapters/remotes/address.js';
import { age, countMemories, plural } from '../../core/render/text.js';
import { syncStateOf } from '../../core/sharing/membership.js';
import { quarantined } from '../../core/sharing/quarantine.js';
import { proposedMemories } from '../../core/sharing/shared.js';
import type { Check, Finding } from '../admin/findings.js';
import { type Team, teamsOf } from './teams.js';

function findingsOf({ store, membership: { personal, remote } }: Team): Finding[] {
  const name = personal ? 'User sync' : 'Team';
  const { time, fault } = syncStateOf(store);
  const shared = store.value<number>(`SELECT count(*) FROM shared s JOIN memories m ON m.id = s.local`)!;
  const detail = `${countMemories(shared)} through ${describeAddress(remote)}; last sync: ${time ? age(time) : 'never'}`;
  const findings: Finding[] = [{ name, state: fault ? 'warning' : 'ok', detail, hint: fault }];
  const refused = quarantined(store).length;
  if (refused) {
    const hint = `\`tacit team list${personal ? ' --user' : ''}\` gives the reasons.`;
    findings.push({ name, state: 'warning', detail: `${plural(refused, 'record')} in quarantine`, hint });
  }
  const proposed = proposedMemories(store).length;
  if (proposed)
    findings.push({ name, state: 'ok', detail: `${countMemories(proposed)} proposed: see \`tacit share\`` });
  return findings;
}

export const teamStatus: Record<string, Check> = {
  Team: async (workspace) => (await teamsOf(workspace)).flatMap(findingsOf),
};

export const teamChecks: Record<string, Check> = {
  'Team remote': async (workspace) => {
    const { withRemote } = await import('./remotes.js');
    const reach = async ({ store, membership }: Team): Promise<Finding> => {
      await withRemote(workspace, membership, (remote) => remote.read(syncStateOf(store).cursor));
      return { name: 'Team remote', state: 'ok', detail: `${describeAddress(membership.remote)} answers` };
    };
    return Promise.all((await teamsOf(workspace)).map(reach));
  },
};
