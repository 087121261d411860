#!/usr/bin/env node
// Loads the bundle's chunks with the bytecode that an earlier run of the same command left, since compiling them
// takes longer than a search does. Node's own compile cache needs Node 22, and misses functions compiled later.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Wrapper = (
  exports: object,
  require: (name: string) => unknown,
  module: object,
  file: string,
  folder: string,
) => void;

// It lies in the install, which an upgrade replaces whole. Where that is read-only, each run compiles.
const [command = '', , event] = process.argv.slice(2);
const profile = /^[a-z]{1,20}$/.test(command)
  ? `${command}${command === 'hook' ? `-${event?.replace(/\W/g, '')}` : ''}`
  : 'other';
const cacheFolder = join(__dirname, 'bytecode', `${process.arch}-${process.version}`);
const cacheFile = join(cacheFolder, profile);

/** The file is a line of JSON with each chunk's name and size, then their bytecode in that order. */
function readCache(): Map<string, Buffer> {
  try {
    const bytes = readFileSync(cacheFile);
    let end = bytes.indexOf('\n') + 1;
    const sizes = JSON.parse(bytes.toString('utf8', 0, end)) as [string, number][];
    return new Map(sizes.map(([name, size]) => [name, bytes.subarray(end, (end += size))]));
  } catch {
    return new Map();
  }
}

const cache = readCache();
const compiled = new Map<string, Script>();
const loaded = new Map<string, { exports: object }>();

function writeCache(): void {
  if (!compiled.size) return;
  try {
    const draft = `${cacheFile}.${process.pid}`;
    mkdirSync(cacheFolder, { recursive: true });
    writeFileSync(draft, '');
    for (const [name, script] of compiled) cache.set(name, script.createCachedData());
    const sizes = JSON.stringify([...cache].map(([name, bytecode]) => [name, bytecode.length]));
    writeFileSync(draft, Buffer.concat([Buffer.from(`${sizes}\n`), ...cache.values()]), { flush: true });
    renameSync(draft, cacheFile);
  } catch {
    // The next run is merely slower.
  }
}

function load(name: string): unknown {
  if (!name.startsWith('./')) return module.require(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    loaded.set(name, (chunk = { exports: {} }));
    const filename = join(__dirname, name);
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData: cache.get(name) });
    if (script.cachedDataRejected !== false) compiled.set(name, script);
    (script.runInThisContext() as Wrapper)(chunk.exports, load, chunk, filename, __dirname);
  }
  return chunk.exports;
}

// Bundled packages use `require.resolve` and the like.
Object.assign(load, require);
process.once('exit', writeCache);
load('./main.cjs');
