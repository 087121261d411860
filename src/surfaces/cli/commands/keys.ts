import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { storeOf, storeOption } from '../options.js';

const formatSlots = ({ folder, slots }: OutputOf<'keys'>): string =>
  [`The store in ${folder} opens with:`, ...slots.map(({ place }) => `  ${place}`)].join('\n');

const placeCommand = (verb: 'move' | 'add', summary: string) =>
  defineCommand({
    summary,
    details:
      'For env, the new secret is TACIT_NEW_KEY if that is set, else TACIT_KEY. For command, it is what the keyCommand setting prints.',
    args: '<keychain|file|env|command>',
    options: storeOption,
    confirms: true,
    examples: [`key ${verb} keychain`],
    async run({ args: [to], options, terminal, call }) {
      await terminal.confirm(
        verb === 'move' ? `Keep the key only in ${to} from now on?` : `Keep the key in ${to} as well?`,
      );
      const slots = await call('moveKey', {
        ...storeOf(options),
        to: to!,
        keep: verb === 'add',
        secret: process.env.TACIT_NEW_KEY || undefined,
      });
      terminal.show(slots, () => formatSlots(slots));
    },
  });

export const commands: Commands = {
  key: defineCommand({
    summary: "Show where the store's key is; export, move or rotate it",
    options: storeOption,
    examples: ['key'],
    async run({ options, terminal, call }) {
      const slots = await call('keys', storeOf(options));
      terminal.show(slots, () => formatSlots(slots));
    },
  }),
  'key export': defineCommand({
    summary: 'Print the key, to keep somewhere safe. As TACIT_KEY it opens the store if all else is lost',
    options: storeOption,
    confirms: true,
    examples: ['key export'],
    async run({ options, terminal, call }) {
      await terminal.confirmSecret('the key', 'Whoever has it can read the store.');
      const exported = await call('exportKey', storeOf(options));
      terminal.show(exported, () => exported.key);
    },
  }),
  'key move': placeCommand('move', 'Keep the key in another place, and nowhere else'),
  'key add': placeCommand('add', 'Keep the key in one more place'),
  'key rotate': defineCommand({
    summary: 'Re-encrypt the store under a new key',
    options: storeOption,
    confirms: true,
    examples: ['key rotate'],
    async run({ options, terminal, call }) {
      await terminal.confirm('Re-encrypt the store under a new key? A key exported earlier will no longer open it.');
      const slots = await call('rotateKey', storeOf(options));
      terminal.show(slots, () => `Rotated. ${formatSlots(slots)}`);
    },
  }),
};
