import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { spawnOptions } from './run.js';

/** Long enough to serve a run of reads, and short enough not to keep a finished command waiting. */
const IDLE_MS = 5;

interface Unread {
  chunks: Buffer[];
  /** How many more bytes the next answer is known to need. */
  missing: number;
}

/** Reads files out of git's history. A run of reads shares one process, since starting one costs more than a read. */
export class BlobReader {
  private child: ChildProcessWithoutNullStreams | undefined;
  private readonly waiting: ((text: string | undefined) => void)[] = [];
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly root: string) {}

  /** Nothing if there is no such file or git cannot run. `name` is `<commit>:<path>`, on one line. */
  read(name: string): Promise<string | undefined> {
    clearTimeout(this.idle);
    (this.child ??= this.start()).stdin.write(`${name}\n`);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private start(): ChildProcessWithoutNullStreams {
    // A partial clone would otherwise go to the network for a file that it lacks.
    const options = spawnOptions(this.root, { GIT_NO_LAZY_FETCH: '1' });
    const child = spawn('git', ['cat-file', '--batch'], options);
    const fail = (): void => {
      if (this.child !== child) return;
      this.child = undefined;
      for (const resolve of this.waiting.splice(0)) resolve(undefined);
    };
    let unread: Unread = { chunks: [], missing: 0 };
    child.on('error', fail).on('close', fail).stderr.resume();
    child.stdin.on('error', fail);
    child.stdout.on('data', (chunk: Buffer) => {
      unread.chunks.push(chunk);
      if ((unread.missing -= chunk.length) <= 0) unread = this.answer(Buffer.concat(unread.chunks));
    });
    return child;
  }

  /** Hands out each complete answer, and returns what is left. */
  private answer(output: Buffer): Unread {
    const headerEnd = output.indexOf('\n') + 1;
    const [, type, size] = /^[\da-f]+ (\w+) (\d+)\n$/.exec(output.toString('utf8', 0, headerEnd)) ?? [];
    const end = headerEnd + (size ? Number(size) + 1 : 0);
    if (headerEnd === 0 || output.length < end) return { chunks: [output], missing: end - output.length };
    this.waiting.shift()?.(type === 'blob' ? new TextDecoder().decode(output.subarray(headerEnd, end - 1)) : undefined);
    if (this.waiting.length === 0) this.idle = setTimeout(() => this.stop(), IDLE_MS);
    return this.answer(output.subarray(end));
  }

  private stop(): void {
    this.child?.stdin.end();
    this.child = undefined;
  }
}
