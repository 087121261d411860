// A bundle is an age file (age-encryption.org/v1) around gzip. Under a passphrase, the `age` command opens it too.
import { pipeline, Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { createGunzip, createGzip } from 'node:zlib';
import { Decrypter, Encrypter, type Identity, type Recipient, Stanza } from 'age-encryption';
import { codeOf, TacitError } from '../../core/errors.js';
import { unwrap, wrap } from '../../core/keys/slots.js';

/** Holds the file key wrapped as in a store's slot. Age's own passphrase stanza allows no second key beside it. */
const KEY_STANZA = 'tacit-key';
const PLACE = { id: '', type: 'env' } as const;
/** Each may cost a slow key derivation. */
const MOST_STANZAS = 8;

/** Any one of the keys opens the bundle. */
export type Lock = { passphrase: string } | { keys: string[] };

const recipientFor = (key: string): Recipient => ({
  wrapFileKey(fileKey) {
    const { salt, wrapped } = wrap(Buffer.from(fileKey), PLACE, key);
    return [new Stanza([KEY_STANZA, salt], Buffer.from(wrapped, 'base64'))];
  },
});

const identityFor = (key: string): Identity => ({
  unwrapFileKey(stanzas) {
    for (const { args, body } of stanzas.filter(({ args }) => args[0] === KEY_STANZA).slice(0, MOST_STANZAS)) {
      const fileKey = unwrap({ ...PLACE, salt: args[1] ?? '', wrapped: Buffer.from(body).toString('base64') }, key);
      if (fileKey) return fileKey;
    }
    return null;
  },
});

const webStream = (chunks: AsyncIterable<Uint8Array>) =>
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-assertion -- needed where the DOM types are loaded too
  ReadableStream.from<Uint8Array>(chunks) as globalThis.ReadableStream<Uint8Array>;

/** Errors reach whoever reads the last stream. */
const ignore = (): void => undefined;

export async function seal(content: Iterable<Uint8Array>, lock: Lock): Promise<AsyncIterable<Uint8Array>> {
  const encrypter = new Encrypter();
  if ('passphrase' in lock) encrypter.setPassphrase(lock.passphrase);
  else for (const key of lock.keys) encrypter.addRecipient(recipientFor(key));
  return encrypter.encrypt(webStream(pipeline(Readable.from(content), createGzip(), ignore)));
}

const damaged = (cause: unknown): TacitError =>
  new TacitError('invalid_input', 'The bundle is damaged or incomplete. Nothing was imported.', {
    hint: 'Copy or export it again.',
    cause,
  });

const SHUT = {
  passphrase: ['The passphrase of this bundle is missing or wrong.', 'Give it with --passphrase.'],
  key: [
    'No key here opens this bundle.',
    'Set TACIT_KEY to the key that it was made under. `tacit key export` prints that on the machine it came from.',
  ],
} as const;

/** Finds the key of a bundle from its first bytes. It is slow under a passphrase, so it is done once. */
export async function fileKeyOf(
  start: Uint8Array,
  { passphrase, keys }: { passphrase?: string; keys: readonly string[] },
): Promise<Uint8Array> {
  const decrypter = new Decrypter();
  for (const key of keys) decrypter.addIdentity(identityFor(key));
  if (passphrase) decrypter.addPassphrase(passphrase);
  // Asked last, so only when nothing else has fitted.
  decrypter.addIdentity({
    unwrapFileKey(stanzas: Stanza[]) {
      const [message, hint] = SHUT[stanzas[0]?.args[0] === 'scrypt' ? 'passphrase' : 'key'];
      throw new TacitError('key_wrong', `${message} Nothing was imported.`, { hint });
    },
  });
  return decrypter.decryptHeader(start).catch((error) => {
    throw codeOf(error) === 'key_wrong' ? error : damaged(error);
  });
}

/** The content of a bundle, which is authenticated piece by piece. Only reading to the end proves it whole. */
export async function* unseal(bundle: AsyncIterable<Uint8Array>, fileKey: Uint8Array): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addIdentity({ unwrapFileKey: () => fileKey });
  try {
    const compressed = await decrypter.decrypt(webStream(bundle));
    yield* pipeline(Readable.from(compressed), createGunzip({ chunkSize: 256 * 1024 }), ignore);
  } catch (error) {
    throw damaged(error);
  }
}
