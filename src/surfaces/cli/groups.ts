import type { Commands } from './command.js';

/** A command is looked for in this order, so the groups that must start fastest come first. */
export const GROUPS: { title: string; load(): Promise<{ commands: Commands }> }[] = [
  { title: 'Memory', load: () => import('./commands/search.js') },
  { title: 'Memory', load: () => import('./commands/memory.js') },
  { title: 'History and tasks', load: () => import('./commands/git.js') },
  { title: 'Keeping it true', load: () => import('./commands/standing.js') },
  { title: 'Agents', load: () => import('./commands/agents.js') },
  { title: 'Agents', load: () => import('./commands/mcp.js') },
  { title: 'Agents', load: () => import('./commands/chats.js') },
  { title: 'Agents', load: () => import('./commands/files.js') },
  { title: 'Moving data', load: () => import('./commands/transfer.js') },
  { title: 'Web app', load: () => import('./commands/web.js') },
  { title: 'Team', load: () => import('./commands/team.js') },
  { title: 'Upkeep', load: () => import('./commands/admin.js') },
  { title: 'Upkeep', load: () => import('./commands/models.js') },
  { title: 'Upkeep', load: () => import('./commands/keys.js') },
];

export function loadGroups(): Promise<{ title: string; commands: Commands }[]> {
  return Promise.all(GROUPS.map(async (group) => ({ title: group.title, commands: (await group.load()).commands })));
}

export async function allCommands(): Promise<Commands> {
  return Object.fromEntries((await loadGroups()).flatMap(({ commands }) => Object.entries(commands)));
}
