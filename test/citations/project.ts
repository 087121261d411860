import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { codeIndexOf } from '../../src/adapters/git/code-index.js';
import { cite } from '../../src/core/citations/cite.js';
import { locate } from '../../src/core/citations/locate.js';
import { WorkTree } from '../../src/core/citations/work-tree.js';

/** A folder of files to cite. Writing `null` deletes a file. */
export function folderOf(files) {
  const outer = realpathSync(mkdtempSync(join(tmpdir(), 'tacit-citations-')));
  onTestFinished(() => rmSync(outer, { recursive: true, force: true }));
  const root = join(outer, 'project');
  const tree = () => new WorkTree(root, codeIndexOf(root));
  const write = (changes) => {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (text === null) rmSync(join(root, path));
      else writeFileSync(join(root, path), text);
    }
  };
  write(files);
  return { root, tree, write, cite: (place) => cite(place, tree()), check: (anchor) => locate(anchor, tree()) };
}

/** The verdict on a citation after some files have changed. */
export function verdictAfter(files, place, changes) {
  const folder = folderOf(files);
  const anchor = folder.cite(place);
  folder.write(changes);
  return folder.check(anchor);
}
