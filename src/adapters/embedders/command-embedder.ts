import { spawn, type ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { Embedder } from '../../core/embedding/embedder.js';
import { TacitError } from '../../core/errors.js';
import { fieldsOf } from '../agents/json-values.js';
import { checkedVectors, parseAnswer } from './vectors.js';

interface CommandOptions {
  command: string;
  /** Only names the vector space, so that vectors are rebuilt when the same command starts to use another model. */
  model?: string;
  cwd?: string;
  timeoutMs: number;
}

const SENDER = 'The embedder command';
const MAX_OUTPUT_BYTES = 1 << 20;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Runs a shell command once for each text: `{"text": …}` on stdin, an array or `{"embedding": […]}` on stdout. */
export function commandEmbedder(options: CommandOptions): Embedder {
  const running = new Set<ChildProcess>();
  const digest = createHash('sha256').update(options.command).digest('hex').slice(0, 12);
  return {
    id: ['command', digest, options.model].filter(Boolean).join(':'),
    async embed(texts) {
      const values: unknown[] = [];
      for (const text of texts) {
        const answer = parseAnswer(await run(options, `${JSON.stringify({ text })}\n`, running), SENDER);
        values.push(Array.isArray(answer) ? answer : fieldsOf(answer).embedding);
      }
      return checkedVectors(values, texts.length, SENDER);
    },
    close: () => Promise.resolve(running.forEach(killTree)),
  };
}

function run({ command, cwd, timeoutMs }: CommandOptions, input: string, running: Set<ChildProcess>): Promise<string> {
  const child = spawn(command, { cwd, shell: true, detached: HAS_PROCESS_GROUPS, windowsHide: true });
  const kill = (): void => killTree(child);
  running.add(child);
  process.once('exit', kill);
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    const fail = (reason: string): void => {
      kill();
      reject(new TacitError('unavailable', `${SENDER} ${reason}.`, { hint: 'Check the setting `embedderCommand`.' }));
    };
    timer = setTimeout(() => fail(`gave no answer within ${timeoutMs} ms`), timeoutMs);
    let [output, complaint] = [Buffer.alloc(0), ''];
    child.stdout.on('data', (chunk: Buffer) => {
      output = Buffer.concat([output, chunk]);
      if (output.length > MAX_OUTPUT_BYTES) fail('printed more than 1 MB');
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (complaint = (complaint + chunk).slice(-200)));
    child.on('error', (error) => fail(`did not start: ${error.message}`));
    child.on('close', (code, signal) => {
      if (code === 0) resolve(new TextDecoder().decode(output));
      else fail([`ended with ${signal ?? `code ${code}`}`, complaint.trim()].filter(Boolean).join(': '));
    });
    // A command that exits without reading is judged by its exit code.
    child.stdin.on('error', () => undefined).end(input);
  }).finally(() => {
    clearTimeout(timer);
    running.delete(child);
    process.off('exit', kill);
  });
}

/** Killing only the shell would leave the program that it started. */
function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-pid, 'SIGKILL');
    else spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).on('error', () => undefined);
  } catch {
    // It has ended already.
  }
}
