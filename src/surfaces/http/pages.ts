import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';

/** The build puts the web app beside the code. */
const FOLDER = join(import.meta.dirname, 'ui');

/** The web app's files. They hold no data, and a browser cannot send a token for them. */
export function createPages(): Hono {
  return new Hono().get('/:file?', async (context, next) => {
    const file = context.req.param('file') ?? 'index.html';
    if (!(await readdir(FOLDER)).includes(file)) return next();
    return context.body(await readFile(join(FOLDER, file)), 200, { 'Content-Type': getMimeType(file)! });
  });
}
