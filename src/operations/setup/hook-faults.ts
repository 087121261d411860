import { type FaultCode, lastFault, lastSlowKey } from '../../adapters/agents/hook-notes.js';
import { PROTOCOLS } from '../../adapters/agents/hook-protocol.js';
import { age } from '../../core/render/text.js';
import { DAY } from '../../core/time.js';
import type { Finding } from '../admin/findings.js';
import type { Workspace } from '../workspace/workspace.js';

const ADD_KEY = 'Agents start hooks without your variables. `tacit key add` keeps the key where they find it.';
const SET_UP = 'Update Tacit and run `tacit setup` again.';

const EXPLANATIONS: Partial<Record<FaultCode, [cause: string, hint: string]>> = {
  bad_arguments: ['its command names no known client and event', SET_UP],
  bad_payload: ["the agent's input was malformed or never arrived", SET_UP],
  key_missing: ['the key was missing', ADD_KEY],
  key_wrong: ['the key was wrong', ADD_KEY],
  slow_key: ['the key took too long to fetch', 'Unlock your keychain or password manager, or see `tacit key add`.'],
  store_busy: ['another process kept the store locked', 'A missed exchange is captured after the next reply.'],
  too_large: ["the agent's input was over 32 MB", 'Only that one event was passed over.'],
  timeout: ['it ran out of time', 'If this keeps happening, see `tacit logs`.'],
};

/** The latest failure of each client's hooks within a day, which they cannot report themselves. */
export function hookFaults({ folders }: Workspace): Finding[] {
  const faults = [...Object.keys(PROTOCOLS), 'unknown'].map((client) => ({
    client,
    fault: lastFault(folders, client),
  }));
  // A hook that had to be killed left only the time.
  const time = lastSlowKey(folders);
  if (time && !faults.some(({ fault }) => fault?.code === 'slow_key' && fault.time >= time))
    faults.push({ client: 'last', fault: { code: 'slow_key', event: 'agent', time } });
  return faults.flatMap(({ client, fault }): Finding[] => {
    if (!fault || Date.now() - Date.parse(fault.time) > DAY) return [];
    const [cause, hint] = EXPLANATIONS[fault.code] ?? [
      'it met an error',
      'Run `tacit doctor` in that project, or see `tacit logs`.',
    ];
    const where = fault.project ? ` in ${fault.project}` : '';
    const detail = `The ${client} ${fault.event} hook failed${where} ${age(fault.time)}: ${cause} (${fault.code}).`;
    return [{ name: 'Hooks', state: 'warning', detail, hint }];
  });
}
