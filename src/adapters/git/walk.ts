import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const MAX_WALKED_FILES = 20_000;
/** Without git there is no list of ignored files, so the usual homes of generated code stand in for one. */
const GENERATED = /^(?:\..*|node_modules|dist|build|target|vendor|venv|__pycache__)$/;

/** The files of a folder that git cannot list. */
export function walk(root: string): string[] {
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
