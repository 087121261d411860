// Memory files as documents, under the `tacit:` scheme. They are read from the store and never touch the disk.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { codeOf, explain } from '../../../src/core/errors.js';
import type { RequestInput, RequestName, RequestOutput } from '../../../src/surfaces/editor/protocol.js';
import type { Folder } from '../engine.js';
import { allFolders, likelyFolder } from '../folders.js';
import { reportingErrors, warn } from '../prompts.js';
import type { Tacit } from '../tacit.js';

const SCHEME = 'tacit';
const ROOTS = ['/memories', '/memories/repo', '/memories/session'];

/** One file has one address, so it names a folder and a conversation only where they tell files apart. */
export function memoryFileUri(folder: Folder, path: string, session?: string): vscode.Uri {
  const query = new URLSearchParams();
  if (folder && /^\/memories\/(repo|session)\//.test(path)) query.set('folder', Buffer.from(folder).toString('hex'));
  if (session && path.startsWith('/memories/session/')) query.set('session', Buffer.from(session).toString('hex'));
  return vscode.Uri.from({ scheme: SCHEME, path, query: query.toString() });
}

/** In hex, since a link is decoded a different number of times on each way that it takes through the editor. */
function ownerOf(uri: vscode.Uri): { folder: Folder; session?: string } {
  const query = new URLSearchParams(uri.query);
  const [folder, session] = ['folder', 'session'].map((name) => Buffer.from(query.get(name) ?? '', 'hex').toString());
  if (folder && !allFolders().includes(folder)) throw vscode.FileSystemError.Unavailable(`${folder} is not open.`);
  return { folder: folder || likelyFolder(), session: session || undefined };
}

class MemoryFiles implements vscode.FileSystemProvider {
  readonly #changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.#changed.event;

  constructor(private readonly tacit: Tacit) {}

  /** Has the editor look at its open documents again. It reloads only those whose time or size differs. */
  announceChanges(): void {
    const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
    if (open.length > 0) this.#changed.fire(open.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const folder = { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    if (uri.path === '/' || ROOTS.includes(uri.path)) return folder;
    if (!uri.path.startsWith('/memories/')) throw vscode.FileSystemError.FileNotFound(uri);
    if ((await this.readDirectory(uri)).length > 0) return folder;
    const { text, time } = await this.#call(uri, 'readFile', { path: uri.path });
    return { type: vscode.FileType.File, ctime: 0, mtime: Date.parse(time), size: Buffer.byteLength(text) };
  }

  async readDirectory(uri: vscode.Uri): Promise<[string, vscode.FileType][]> {
    if (uri.path === '/') return [['memories', vscode.FileType.Directory]];
    const { files } = await this.#call(uri, 'listFiles', { path: uri.path });
    const entries = files.map(({ path }): [string, vscode.FileType] => {
      const [name, ...deeper] = posix.relative(uri.path, path).split('/');
      return [name!, deeper.length > 0 ? vscode.FileType.Directory : vscode.FileType.File];
    });
    return [...new Map(entries)];
  }

  /** A folder exists as long as it holds a file. */
  createDirectory(): void {}

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from((await this.#call(uri, 'readFile', { path: uri.path })).text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const { redacted } = await this.#call(uri, 'writeFile', {
      path: uri.path,
      text: new TextDecoder().decode(content),
    });
    if (redacted) warn(`Secrets or private spans were left out of ${uri.path}.`);
  }

  async delete(uri: vscode.Uri): Promise<void> {
    await this.#call(uri, 'files', { command: 'delete', path: uri.path });
  }

  async rename(from: vscode.Uri, to: vscode.Uri): Promise<void> {
    await this.#call(from, 'files', { command: 'rename', old_path: from.path, new_path: to.path });
  }

  async #call<Name extends RequestName>(
    uri: vscode.Uri,
    name: Name,
    input: RequestInput<Name>,
  ): Promise<RequestOutput<Name>> {
    const { folder, session } = ownerOf(uri);
    try {
      return await this.tacit.engine.call(folder, name, input, { session });
    } catch (error) {
      throw codeOf(error) === 'not_found'
        ? vscode.FileSystemError.FileNotFound(uri)
        : new vscode.FileSystemError(explain(error));
    }
  }
}

export function offerMemoryFiles(tacit: Tacit): vscode.Disposable {
  const files = new MemoryFiles(tacit);
  const open = ({ path, query }: vscode.Uri): unknown =>
    vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path, query }));
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(SCHEME, files, { isCaseSensitive: true }),
    vscode.window.registerUriHandler({ handleUri: (uri) => reportingErrors(() => open(uri)) }),
    tacit.monitor.onDidChange(() => files.announceChanges()),
  );
}
