// Inside its encryption and compression, a bundle is JSON Lines: a header, then the entries of one store.
import type { FileHandle } from 'node:fs/promises';
import * as z from 'zod/mini';
import { fileKeyOf, seal, unseal } from '../../adapters/bundles/seal.js';
import { openSecrets } from '../../adapters/keys/secrets.js';
import { TacitError } from '../../core/errors.js';
import { LIMITS, tooLarge } from '../../core/limits.js';
import type { Entry } from '../../core/store/entries.js';
import { retiredKeys } from '../../core/store/rekey.js';
import type { Store } from '../../core/store/store.js';
import type { SourceLine } from '../memory/import.js';
import type { Workspace } from '../workspace/workspace.js';
import { jsonLines, splitLines, toJsonLines } from './json-lines.js';

const HEADER = { format: 'tacit-bundle', version: 1 } as const;
const header = z.object({ format: z.literal(HEADER.format), version: z.int() });

/** The keys that the user holds, and so may have on another machine: TACIT_KEY, and what the key command prints. */
async function userKeys(workspace: Workspace, stores: readonly Store[]): Promise<string[]> {
  const secrets = openSecrets(workspace.resources.keySources);
  if (secrets.supplied) return [secrets.supplied];
  const slot = stores.flatMap(({ manifest }) => manifest.slots).find(({ type }) => type === 'command');
  const place = slot ?? (workspace.settings.keyCommand ? ({ id: 'bundle', type: 'command' } as const) : undefined);
  return place ? [await secrets.read(place)] : [];
}

export async function bundleOf(
  workspace: Workspace,
  store: Store,
  entries: Iterable<Entry>,
  passphrase?: string,
): Promise<AsyncIterable<Uint8Array>> {
  function* content(): Generator<unknown> {
    yield HEADER;
    yield* entries;
  }
  const lock = passphrase
    ? { passphrase }
    : { keys: [store.key.toString('hex'), ...(await userKeys(workspace, [store]))] };
  return seal(toJsonLines(content()), lock);
}

async function* afterHeader(lines: AsyncGenerator<SourceLine>): AsyncGenerator<SourceLine> {
  const first = await lines.next();
  const version = first.done || 'fault' in first.value ? undefined : header.safeParse(first.value.value).data?.version;
  if (version === undefined) throw new TacitError('invalid_input', 'This is an age file, but not a Tacit bundle.');
  if (version > HEADER.version)
    throw new TacitError('store_too_new', `A newer Tacit made this bundle (version ${version}).`, {
      hint: 'Update Tacit.',
    });
  yield* lines;
}

/** Reads the bundle twice, so that damage anywhere in it is found before anything is stored. */
export async function readBundle(
  workspace: Workspace,
  file: FileHandle,
  passphrase?: string,
): Promise<AsyncIterable<SourceLine>> {
  if (!(await file.stat()).isFile())
    throw new TacitError('invalid_input', 'A bundle is checked before it is imported, so it cannot come from a pipe.', {
      hint: 'Save it to a file first.',
    });
  const stores = await workspace.stores();
  const ownKeys = stores.flatMap((store) => [store.key.toString('hex'), ...retiredKeys(store)]);
  const held = await userKeys(workspace, stores);
  const keys = { keys: [...ownKeys, ...held], passphrase: passphrase ?? held[0] };
  const { buffer, bytesRead } = await file.read({ position: 0 });
  const fileKey = await fileKeyOf(buffer.subarray(0, bytesRead), keys);
  const content = () => unseal(file.createReadStream({ start: 0, autoClose: false }), fileKey);
  for await (const { line, pieces } of splitLines(content())) {
    if (!pieces) throw tooLarge(`Nothing was imported: line ${line} of the bundle`, LIMITS.lineBytes);
    if (line % 1000 === 0) workspace.progress({ label: 'Checking the bundle', done: line });
  }
  return afterHeader(jsonLines(content()));
}
