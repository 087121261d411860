import type { Check } from '../admin/findings.js';

// Loaded on demand, with the parsers of the clients' settings.
const load = () => import('./agent-checks.js');

export const setupStatus: Record<string, Check> = {
  Agents: async (workspace) => (await load()).agentStatus(workspace),
};

export const setupChecks: Record<string, Check> = {
  Agents: async (workspace) => (await load()).proveAgents(workspace),
  Hooks: async (workspace) => (await import('./hook-faults.js')).hookFaults(workspace),
};
