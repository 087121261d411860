import type { Commands } from './command.js';

/**
 * A command is looked for in this order, so the files that must start fastest come first. Subcommands are in the same
 * file as their command.
 */
export const COMMAND_FILES: { title: string; load(): Promise<{ commands: Commands }> }[] = [
  { title: 'Memory', load: () => import('./commands/search.js') },
  { title: 'Memory', load: () => import('./commands/memory.js') },
  { title: 'History and tasks', load: () => import('./commands/git.js') },
  { title: 'Memory', load: () => import('./commands/browse.js') },
  { title: 'History and tasks', load: () => import('./commands/tasks.js') },
  { title: 'Keeping it true', load: () => import('./commands/standing.js') },
  { title: 'Removing', load: () => import('./commands/erase.js') },
  { title: 'Agents', load: () => import('./commands/setup.js') },
  { title: 'Agents', load: () => import('./commands/instructions.js') },
  { title: 'Agents', load: () => import('./commands/chats.js') },
  { title: 'Agents', load: () => import('./commands/files.js') },
  { title: 'Agents', load: () => import('./commands/agents.js') },
  { title: 'Moving data', load: () => import('./commands/transfer.js') },
  { title: 'Web app', load: () => import('./commands/web.js') },
  { title: 'Team', load: () => import('./commands/team.js') },
  { title: 'Team', load: () => import('./commands/share.js') },
  { title: 'Upkeep', load: () => import('./commands/health.js') },
  { title: 'Upkeep', load: () => import('./commands/settings.js') },
  { title: 'Upkeep', load: () => import('./commands/projects.js') },
  { title: 'Upkeep', load: () => import('./commands/jobs.js') },
  { title: 'Upkeep', load: () => import('./commands/models.js') },
  { title: 'Upkeep', load: () => import('./commands/keys.js') },
];

export interface Group {
  title: string;
  commands: Commands;
}

/** The commands under each title of the help. */
export async function loadGroups(): Promise<Group[]> {
  const groups = new Map<string, Commands>();
  for (const file of COMMAND_FILES)
    groups.set(file.title, { ...groups.get(file.title), ...(await file.load()).commands });
  return [...groups].map(([title, commands]) => ({ title, commands }));
}

export async function allCommands(): Promise<Commands> {
  return Object.fromEntries((await loadGroups()).flatMap(({ commands }) => Object.entries(commands)));
}
