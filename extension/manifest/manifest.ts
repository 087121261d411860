// The extension's package.json. It is generated, so that its tools and settings are always the command's own.
import root from '../../package.json' with { type: 'json' };
import { commandContributions, menuContributions } from './commands.js';
import { settingContributions } from './settings.js';
import { toolContributions } from './tools.js';
import { walkthrough } from './walkthrough.js';

const ICON = 'media/tacit.svg';

const views = [
  { id: 'tacit.memories', name: 'Memories', icon: ICON, initialSize: 3 },
  { id: 'tacit.review', name: 'Needs Review', icon: ICON, initialSize: 1 },
  { id: 'tacit.tasks', name: 'Tasks', icon: ICON, initialSize: 1 },
];

const viewsWelcome = [
  {
    view: 'tacit.memories',
    contents: 'Nothing is remembered here yet.\n[Capture to Memory](command:tacit.capture)',
  },
  {
    view: 'tacit.memories',
    contents: 'Copilot can recall and save memories by itself.\n[Set Up Automatic Memory](command:tacit.setup)',
    when: '!tacit.agreed',
  },
  { view: 'tacit.review', contents: 'Nothing needs review. A memory shows here when the code that it cites changes.' },
  {
    view: 'tacit.tasks',
    contents: 'A task gathers what is saved while you work on it.\n[Start Task](command:tacit.startTask)',
  },
];

const participant = {
  id: 'tacit.chat',
  name: 'tacit',
  fullName: 'Tacit',
  description: "Ask this project's memory",
  isSticky: true,
  commands: [
    { name: 'remember', description: 'Save what follows, or else the previous message' },
    { name: 'summarize', description: 'Save a summary of this conversation' },
    { name: 'resume', description: 'Continue the last conversation' },
  ],
};

export const manifest = {
  name: 'tacit',
  displayName: 'Tacit',
  publisher: 'tacit-memory',
  version: root.version,
  description: root.description,
  license: root.license,
  keywords: root.keywords,
  categories: ['AI', 'Chat'],
  icon: 'media/icon.png',
  engines: { vscode: '^1.106.0' },
  main: './host/extension.cjs',
  // In a remote window, the project, the agents and so the stores are all on the remote machine.
  extensionKind: ['workspace'],
  activationEvents: ['onStartupFinished', 'onFileSystem:tacit', 'onUri'],
  capabilities: {
    untrustedWorkspaces: {
      supported: 'limited',
      description: 'Only your own memory is at hand. The project is not read, and no tool is offered to a model.',
      restrictedConfigurations: Object.keys(settingContributions),
    },
    virtualWorkspaces: { supported: 'limited', description: 'Only your own memory is at hand.' },
  },
  contributes: {
    commands: commandContributions,
    menus: menuContributions,
    keybindings: [{ command: 'tacit.capture', key: 'ctrl+alt+f', mac: 'cmd+alt+f', when: '!terminalFocus' }],
    configuration: { title: 'Tacit', properties: settingContributions },
    languageModelTools: toolContributions,
    chatParticipants: [participant],
    viewsContainers: { activitybar: [{ id: 'tacit', title: 'Tacit', icon: ICON }] },
    views: { tacit: views },
    viewsWelcome,
    resourceLabelFormatters: [{ scheme: 'tacit', formatting: { label: '${path}', separator: '/' } }],
    walkthroughs: [walkthrough],
  },
};
