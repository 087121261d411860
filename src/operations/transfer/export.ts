import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { entriesOf } from '../../core/store/entries.js';
import { defineOperation } from '../operation.js';
import { storeChoice } from '../store-choice.js';
import { asFileFault, locate, transferFields, writePrivately } from './files.js';
import { toJsonLines } from './json-lines.js';
import { plainRecords } from './plain.js';

export const exportFile = defineOperation({
  summary: 'Write a store to an encrypted bundle, or to plain JSON Lines',
  effect: 'guarded',
  local: true,
  input: z.strictObject({ ...transferFields, ...storeChoice, plain: z.optional(z.boolean()) }),
  output: () => z.object({ file: z.string(), exported: z.int(), encrypted: z.boolean() }),
  async run(workspace, { file, scope, plain, passphrase }) {
    if (plain && passphrase)
      throw new TacitError('invalid_input', 'A plain export is not encrypted, so it takes no passphrase.');
    const store = await workspace.storeFor(scope);
    const total = store.value<number>('SELECT count(*) FROM memories');
    let exported = 0;
    function* counted<Item extends object>(items: Iterable<Item>): Generator<Item> {
      for (const item of items) {
        if ('text' in item && ++exported % 1000 === 0)
          workspace.progress({ label: 'Exporting', done: exported, total });
        yield item;
      }
    }
    const chunks = plain
      ? toJsonLines(counted(plainRecords(store)))
      : await (await import('./bundle.js')).bundleOf(workspace, store, counted(entriesOf(store, scope)), passphrase);
    const path = locate(workspace, file);
    await writePrivately(path, chunks).catch((error) => {
      throw asFileFault('write', path, error);
    });
    return { file: path, exported, encrypted: !plain };
  },
});
