import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { asText, table } from '../format.js';

const formatSetting = ({ name, value, source, variable }: OutputOf<'configure'>): string =>
  `${name} is ${asText(value) || 'empty'} (${source === 'environment' ? `from ${variable}, which overrides the settings files` : source}).`;

const switchCommand = (name: 'on' | 'off', summary: string) =>
  defineCommand({
    summary,
    options: { everywhere: { type: 'boolean', description: 'For every project that has no setting of its own' } },
    confirms: true,
    examples: [name],
    async run({ options, terminal, call, workspace }) {
      if (terminal.hasAgent) await terminal.confirm(`Turn Tacit ${name}?`);
      const project = !options.everywhere && (await workspace()).project !== undefined;
      const setting = await call('configure', { name: 'enabled', value: name === 'on', project });
      terminal.show(setting, () =>
        setting.value === (name === 'on')
          ? `Tacit is ${name} ${project ? 'for this project' : 'by default'}.`
          : formatSetting(setting),
      );
    },
  });

const configureCommand = (summary: string, args: string, examples: string[]) =>
  defineCommand({
    summary,
    args,
    options: { project: { type: 'boolean', description: 'For this project only' } },
    confirms: true,
    examples,
    async run({ args: [name, value], options, terminal, call }) {
      // Settings name commands to run and endpoints to send memory to.
      if (terminal.hasAgent) await terminal.confirm(`Change the setting ${name}?`);
      const setting = await call('configure', { name: name!, value, project: options.project });
      terminal.show(setting, () => formatSetting(setting));
    },
  });

export const commands: Commands = {
  on: switchCommand('on', 'Turn Tacit on for this project'),
  off: switchCommand('off', 'Turn it off: nothing is saved, and agents recall nothing'),

  config: defineCommand({
    summary: 'List, get and change settings',
    examples: ['config'],
    async run({ terminal, call }) {
      const result = await call('settings', {});
      terminal.show(result, (paint) =>
        table(
          result.settings.map(({ name, value, source }) => [
            name,
            asText(value),
            paint('dim', source === 'default' ? '' : source),
          ]),
        ),
      );
    },
  }),
  'config get': defineCommand({
    summary: 'Print one setting',
    args: '<name>',
    examples: ['config get maxResults'],
    async run({ args, terminal, call }) {
      const [setting] = (await call('settings', { name: args[0] })).settings;
      terminal.show(setting, () => asText(setting!.value));
    },
  }),
  'config set': configureCommand('Change a setting', '<name> <value>', [
    'config set maxResults 5',
    'config set store repo --project',
  ]),
  'config unset': configureCommand('Go back to the default', '<name>', ['config unset maxResults']),
};
