import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { CodeIndex } from '../../core/citations/work-tree.js';
import { askGit } from './ask.js';

const SEARCH_TIMEOUT_MS = 2000;
const MAX_WALKED_FILES = 20_000;
/** Without git there is no list of ignored files, so the usual homes of generated code stand in for one. */
const GENERATED = /^(?:\..*|node_modules|dist|build|target|vendor|venv|__pycache__)$/;

const pathsIn = (output: string): string[] => [...new Set(output.split('\0').filter(Boolean))];

export function gitCodeIndex(root: string): CodeIndex {
  return {
    async listFiles() {
      return pathsIn((await askGit(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).out);
    },
    async filesWithWords(words) {
      const args = ['grep', '-zlIwF', '--untracked', '--no-color', ...words.flatMap((word) => ['-e', word])];
      const { code, out } = await askGit(root, args, SEARCH_TIMEOUT_MS);
      return code === 0 || code === 1 ? pathsIn(out) : undefined;
    },
    async textAt(commit, path) {
      const { code, out } = await askGit(root, ['cat-file', 'blob', `${commit}:./${path}`]);
      return code === 0 ? out : undefined;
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
