import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { CodeIndex } from '../../core/citations/work-tree.js';
import type { BlobReader } from './blob-reader.js';

const TIMEOUT_MS = 10_000;
const SEARCH_TIMEOUT_MS = 2000;
const MAX_WALKED_FILES = 20_000;
/** Without git there is no list of ignored files, so the usual homes of generated code stand in for one. */
const GENERATED = /^(?:\..*|node_modules|dist|build|target|vendor|venv|__pycache__)$/;

const pathsIn = (output: string): string[] => [...new Set(output.split('\0').filter(Boolean))];

/** Nothing when git is missing, fails or takes too long. */
async function ask(root: string, args: string[], timeout: number, accepted = [0]): Promise<string | undefined> {
  const { tryGit } = await import('./run.js');
  const answer = await tryGit(root, args, { timeout }).catch(() => undefined);
  return answer && accepted.includes(answer.status) ? answer.stdout : undefined;
}

export function gitCodeIndex(root: string): CodeIndex {
  let blobs: BlobReader | undefined;
  return {
    async listFiles() {
      const listed = await ask(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], TIMEOUT_MS);
      return listed === undefined ? walk(root) : pathsIn(listed);
    },
    async filesWithWords(words) {
      const args = ['grep', '-zlIwF', '--untracked', '--no-color', ...words.flatMap((word) => ['-e', word])];
      const found = await ask(root, args, SEARCH_TIMEOUT_MS, [0, 1]);
      return found === undefined ? undefined : pathsIn(found);
    },
    async textAt(commit, path) {
      blobs ??= new (await import('./blob-reader.js')).BlobReader(root);
      return blobs.read(`${commit}:${path}`);
    },
  };
}

function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length > MAX_WALKED_FILES) break;
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (entry.isFile()) files.push(folder + entry.name);
        else if (entry.isDirectory() && !GENERATED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
      }
    } catch {
      // A folder that cannot be read holds nothing that can be cited.
    }
  }
  return files;
}

/** For a project that is not a git repository. */
export function folderCodeIndex(root: string): CodeIndex {
  return {
    listFiles: () => Promise.resolve(walk(root)),
    filesWithWords: () => Promise.resolve(walk(root)),
    textAt: () => Promise.resolve(undefined),
  };
}
