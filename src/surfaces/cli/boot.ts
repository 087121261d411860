#!/usr/bin/env node
// Finding, reading and compiling the bundle's chunks takes longer than a search does. So each command keeps the chunks
// that it uses as one script with its bytecode. Node's own compile cache needs Node 22, and saves only the compiling.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Script } from 'node:vm';

type Chunk = (
  exports: object,
  require: (name: string) => unknown,
  module: object,
  file: string,
  folder: string,
) => void;

const ENTRY = './main.cjs';
/** A run takes only some paths through the code, so now and then one adds what it compiled. */
const REFRESH_ONE_IN = 8;

const [command = '', , event = ''] = process.argv.slice(2);
const profile = /^[a-z]{1,20}( [a-z]{1,20})?$/.exec(command === 'hook' ? `hook ${event}` : command)?.[0] ?? 'other';
const cacheFolder = join(__dirname, 'bytecode');
const cacheFile = join(cacheFolder, `${profile} ${process.arch} ${process.version}`);

const fileOf = (name: string): string => __dirname + sep + name.slice(2);

/** The source of an array of functions, one for each chunk. */
const sourceOf = (names: string[]): string =>
  `[${names.map((name) => `function (exports, require, module, __filename, __dirname) {${readFileSync(fileOf(name), 'utf8')}\n},`).join('')}]`;

/** The file is a line of JSON with the chunks' names and the size of their source, then the source, then its bytecode. */
function readCache(): { names: string[]; source: string; bytecode?: Buffer } {
  const entry = sourceOf([ENTRY]);
  try {
    const bytes = readFileSync(cacheFile);
    const start = bytes.indexOf('\n') + 1;
    const [names, size] = JSON.parse(bytes.toString('utf8', 0, start)) as [string[], number];
    const source = bytes.toString('utf8', start, start + size);
    // The entry names other chunks by a hash of their content, so it differs whenever any of them does.
    if (source.startsWith(entry.slice(0, -1)) && start + size <= bytes.length)
      return { names, source, bytecode: bytes.subarray(start + size) };
  } catch {
    // This is the command's first run.
  }
  return { names: [ENTRY], source: entry };
}

const { names, source, bytecode } = readCache();
const script = new Script(source, { filename: __filename, cachedData: bytecode?.length ? bytecode : undefined });
const chunks = script.runInThisContext() as Chunk[];
const cachedChunks = chunks.length;

/** A run that needed more chunks writes only their source. The next run of that source adds the bytecode. */
function writeCache(): void {
  const grew = chunks.length > cachedChunks;
  if (!grew && script.cachedDataRejected === false && Math.random() * REFRESH_ONE_IN > 1) return;
  try {
    accessSync(__dirname, constants.W_OK);
    const compiled = grew ? Buffer.alloc(0) : script.createCachedData();
    if (script.cachedDataRejected === false && !grew && compiled.length < bytecode!.length * 1.01) return;
    const text = Buffer.from(grew ? sourceOf(names) : source);
    const draft = `${cacheFile}.${process.pid}`;
    mkdirSync(cacheFolder, { recursive: true });
    writeFileSync(draft, Buffer.concat([Buffer.from(`${JSON.stringify([names, text.length])}\n`), text, compiled]), {
      flush: true,
    });
    renameSync(draft, cacheFile);
  } catch {
    // An install that is read-only works the same, only more slowly.
  }
}

const loaded = new Map<string, { exports: object }>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return module.require(name);
  let own = loaded.get(name);
  if (!own) {
    if (!names.includes(name)) {
      chunks.push(...(new Script(sourceOf([name]), { filename: fileOf(name) }).runInThisContext() as Chunk[]));
      names.push(name);
    }
    loaded.set(name, (own = { exports: {} }));
    chunks[names.indexOf(name)]!(own.exports, load, own, fileOf(name), __dirname);
  }
  return own.exports;
}

// Bundled packages use `require.resolve` and the like.
Object.assign(load, require);
process.once('exit', writeCache);
load(ENTRY);
