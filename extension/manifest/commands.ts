interface Command {
  title: string;
  icon?: string;
  /** It acts on an item of a view or a link, so the palette leaves it out. */
  onItem?: boolean;
}

export const COMMANDS = {
  setup: { title: 'Set Up Automatic Memory' },
  disconnect: { title: 'Disconnect from Copilot Chat' },
  writeInstructions: { title: 'Keep Memories in an Instructions File' },
  initialize: { title: 'Initialize Workspace' },
  capture: { title: 'Capture to Memory', icon: 'add' },
  search: { title: 'Search Memory', icon: 'search' },
  showMemories: { title: 'Show Memories' },
  showRecalled: { title: 'Show What Was Recalled' },
  openApp: { title: 'Open Memory Browser', icon: 'open-preview' },
  showFiles: { title: 'Show Memory Files' },
  clearFiles: { title: 'Clear Memory Files' },
  review: { title: 'Review Outdated Memories', icon: 'checklist' },
  startTask: { title: 'Start Task', icon: 'add' },
  finishTask: { title: 'Finish Task', icon: 'check' },
  showJobs: { title: 'Show Background Operations' },
  toggle: { title: 'Toggle Memory' },
  clear: { title: 'Clear Workspace Memory' },
  restore: { title: 'Restore Workspace Memory' },
  status: { title: 'Show Status' },
  setApiKey: { title: 'Set API Key' },
  setUpOllama: { title: 'Set Up Ollama' },
  useEditorModel: { title: "Summarize Chats with the Editor's Model" },
  showLogs: { title: 'Show Logs' },
  showActivity: { title: 'Show Agent Activity' },
  refresh: { title: 'Refresh', icon: 'refresh' },
  openMemory: { title: 'Open', onItem: true },
  copy: { title: 'Copy', icon: 'copy', onItem: true },
  correct: { title: 'Correct', icon: 'edit', onItem: true },
  pin: { title: 'Pin', icon: 'pin', onItem: true },
  unpin: { title: 'Unpin', icon: 'pinned', onItem: true },
  share: { title: 'Share with Team', icon: 'organization', onItem: true },
  keepPrivate: { title: 'Keep Private', icon: 'close', onItem: true },
  forget: { title: 'Delete', icon: 'trash', onItem: true },
  confirm: { title: 'Still True', icon: 'check', onItem: true },
  accept: { title: 'Save', icon: 'check', onItem: true },
  dismiss: { title: 'Dismiss', icon: 'close', onItem: true },
  switchTask: { title: 'Make Active', icon: 'play', onItem: true },
} as const satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

export const commandContributions = Object.entries<Command>(COMMANDS).map(([name, { title, icon }]) => ({
  command: `tacit.${name}`,
  category: 'Tacit',
  title,
  icon: icon && `$(${icon})`,
}));

const entry = (name: CommandName, when: string, group?: string) => ({ command: `tacit.${name}`, when, group });

/** An item's `contextValue` lists the commands that apply to it. */
const onItems = (group: string, ...names: CommandName[]) =>
  names.map((name, index) => entry(name, `view =~ /^tacit/ && viewItem =~ /\\b${name}\\b/`, `${group}@${index}`));

export const menuContributions = {
  commandPalette: Object.entries<Command>(COMMANDS)
    .filter(([, { onItem }]) => onItem)
    .map(([name]) => entry(name as CommandName, 'false')),
  'editor/context': [entry('capture', 'editorHasSelection', '9_tacit')],
  'view/title': [
    entry('capture', 'view == tacit.memories', 'navigation@1'),
    entry('search', 'view == tacit.memories', 'navigation@2'),
    entry('openApp', 'view == tacit.memories', 'navigation@3'),
    ...(['showRecalled', 'showFiles', 'status', 'refresh'] as const).map((name) =>
      entry(name, 'view == tacit.memories'),
    ),
    entry('startTask', 'view == tacit.tasks', 'navigation'),
    entry('refresh', 'view == tacit.review', 'navigation'),
  ],
  'view/item/context': [
    ...onItems('inline', 'confirm', 'accept', 'dismiss', 'switchTask', 'finishTask', 'correct', 'pin', 'unpin'),
    ...(['share', 'keepPrivate'] as const).map((name) =>
      entry(name, 'view == tacit.review && viewItem =~ /keepPrivate/', 'inline'),
    ),
    ...onItems('1_use', 'confirm', 'copy', 'correct', 'pin', 'unpin', 'share'),
    ...onItems('2_erase', 'forget'),
  ],
};
