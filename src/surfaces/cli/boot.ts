#!/usr/bin/env node
// Finding, reading and compiling the bundle's chunks takes longer than a search does. So a command keeps the chunks
// that it uses as one script with its bytecode. Node's own compile cache saves only the compiling.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { Script } from 'node:vm';

type Chunk = (
  exports: object,
  require: (name: string) => unknown,
  module: object,
  file: string,
  folder: string,
) => void;

const ENTRY = './main.cjs';
/** It is not bundled, since its scripts go with the installed binary. Its scripts are chunks too, named by their paths. */
const DRIVER = 'better-sqlite3-multiple-ciphers';
/** A run takes only some paths through the code, so now and then one adds what it compiled. */
const REFRESH_ONE_IN = 8;

const [command = '', , event = ''] = process.argv.slice(2);
const profile = command === 'hook' ? `hook ${event}` : command;
/** A cache takes about a megabyte, so only the commands that an agent or git waits for have one. */
const isCached = /^(hook (start|prompt|tool|stop)|git-hook|mcp|recall|remember|context)$/.test(profile);
const cacheFolder = join(__dirname, 'bytecode');
const cacheFile = join(cacheFolder, `${profile} ${process.arch} ${process.version}`);

const isOwn = (name: string): boolean => name.startsWith('./');
const fileOf = (name: string): string => (isOwn(name) ? __dirname + sep + name.slice(2) : name);

/** Differs once the driver has been installed anew. */
const stampOf = (names: string[]): string => names.map((name) => isOwn(name) || statSync(name).ctimeMs).join();

/** The source of an array of functions, one for each chunk. */
const sourceOf = (names: string[]): string =>
  `[${names.map((name) => `function (exports, require, module, __filename, __dirname) {${readFileSync(fileOf(name), 'utf8')}\n},`).join('')}]`;

/** The file is a line of JSON with the chunks' names, source size and stamp, then the source, then its bytecode. */
function readCache(): { names: string[]; source: string; stamp?: string; bytecode?: Buffer } {
  const entry = sourceOf([ENTRY]);
  if (!isCached) return { names: [ENTRY], source: entry };
  try {
    const bytes = readFileSync(cacheFile);
    const start = bytes.indexOf('\n') + 1;
    const [names, size, stamp] = JSON.parse(bytes.toString('utf8', 0, start)) as [string[], number, string];
    const source = bytes.toString('utf8', start, start + size);
    // The entry names other chunks by a hash of their content, so it differs whenever any of them does.
    if (source.startsWith(entry.slice(0, -1)) && start + size <= bytes.length && stamp === stampOf(names))
      return { names, source, stamp, bytecode: bytes.subarray(start + size) };
  } catch {
    // This is the command's first run.
  }
  return { names: [ENTRY], source: entry };
}

const { names, source, stamp, bytecode } = readCache();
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
    const header = JSON.stringify([names, text.length, grew ? stampOf(names) : stamp]);
    const draft = `${cacheFile}.${process.pid}`;
    mkdirSync(cacheFolder, { recursive: true });
    writeFileSync(draft, Buffer.concat([Buffer.from(`${header}\n`), text, compiled]), { flush: true });
    renameSync(draft, cacheFile);
  } catch {
    // An install that is read-only works the same, only more slowly.
  }
}

const loaded = new Map<string, { exports: object }>();

function run(name: string, itsRequire: (name: string) => unknown): unknown {
  let chunk = loaded.get(name);
  if (!chunk) {
    const file = fileOf(name);
    if (!names.includes(name)) {
      chunks.push(...(new Script(sourceOf([name]), { filename: file }).runInThisContext() as Chunk[]));
      names.push(name);
    }
    loaded.set(name, (chunk = { exports: {} }));
    chunks[names.indexOf(name)]!(chunk.exports, itsRequire, chunk, file, isOwn(name) ? __dirname : dirname(file));
  }
  return chunk.exports;
}

/** The first of the driver's scripts is its entry, which would take milliseconds to look up. */
const driverEntry = (): string => names.find((name) => !isOwn(name)) ?? require.resolve(DRIVER);

const loadOfDriver = (file: string): unknown =>
  run(file, (name) => (name.startsWith('.') ? loadOfDriver(`${join(file, '..', name)}.js`) : module.require(name)));

/** A missing driver fails only when a store is opened, where a hook can note the fault and still exit 0. */
function loadDriver(): unknown {
  try {
    return loadOfDriver(driverEntry());
  } catch (error) {
    return function () {
      throw error;
    };
  }
}

// Bundled packages use `require.resolve` and the like.
const load: (name: string) => unknown = Object.assign((name: string): unknown => {
  if (name === DRIVER) return loadDriver();
  return isOwn(name) ? run(name, load) : module.require(name);
}, require);

if (isCached) process.once('exit', writeCache);
load(ENTRY);
