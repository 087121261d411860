import { fstatSync, writeSync } from 'node:fs';
import { stripVTControlCharacters, styleText } from 'node:util';
import { codeOf, TacitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Progress } from '../../operations/workspace/workspace.js';
import { readAtMost } from '../read-at-most.js';

/** Set in the shells of coding agents, some of which have a terminal. */
const AGENT_VARIABLES = [
  'AI_AGENT',
  'CLAUDECODE',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'COPILOT_AGENT',
  'COPILOT_CLI',
  'CURSOR_AGENT',
  'GEMINI_CLI',
  'OPENCODE',
];

const LONGEST_SECRET = 8192;

export type Paint = (style: 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan', text: string) => string;

/** Stored text may hold escape sequences, which a terminal would obey. */
const printable = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');

// Node's streams take milliseconds to set up, so they are touched only for what may be a terminal.
const isTerminal = (descriptor: 0 | 1 | 2): boolean =>
  fstatSync(descriptor).isCharacterDevice() &&
  process[(['stdin', 'stdout', 'stderr'] as const)[descriptor]].isTTY === true;

export function writeOut(text: string): void {
  if (isTerminal(1)) return void process.stdout.write(text);
  for (let bytes = Buffer.from(text); bytes.length;) {
    try {
      bytes = bytes.subarray(writeSync(1, bytes));
    } catch (error) {
      if (codeOf(error) === 'EPIPE') return;
      if (codeOf(error) !== 'EAGAIN') throw error;
    }
  }
}

/** Results go to stdout. Notes, progress and questions go to stderr. */
export class Terminal {
  #progressShownAt = 0;

  constructor(readonly flags: { json?: boolean; yes?: boolean }) {}

  get hasPerson(): boolean {
    return isTerminal(2) && !this.hasAgent;
  }

  get hasAgent(): boolean {
    return AGENT_VARIABLES.some((name) => process.env[name]);
  }

  get canAsk(): boolean {
    return isTerminal(0) && isTerminal(2);
  }

  readonly #coloured = isTerminal(1) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

  readonly paint: Paint = (style, text) =>
    this.#coloured && text ? styleText(style, text, { validateStream: false }) : text;

  /** Prints a result as JSON under `--json`, else as the given text. Of escape sequences, only our own styles get through. */
  show(result: unknown, text: (paint: Paint) => string): void {
    this.#clearProgress();
    if (this.flags.json) return writeOut(`${JSON.stringify(result, null, 2)}\n`);
    // eslint-disable-next-line no-control-regex
    const parts = this.#coloured ? text(this.paint).split(/(\x1b\[(?:[12]|22|3[12369])m)/) : [text(this.paint)];
    const shown = parts.map((part, index) => (index % 2 ? part : printable(part))).join('');
    if (shown) writeOut(`${shown}\n`);
  }

  note(text: string): void {
    this.#clearProgress();
    process.stderr.write(`${printable(text)}\n`);
  }

  readonly progress = ({ label, done, total }: Progress): void => {
    if (Date.now() - this.#progressShownAt < 100 || !isTerminal(2)) return;
    this.#progressShownAt = Date.now();
    const count = total ? `${Math.floor((100 * done) / total)}%` : done.toLocaleString('en');
    process.stderr.write(`\r\x1b[K${printable(label)}… ${count}`);
  };

  #clearProgress(): void {
    if (this.#progressShownAt) process.stderr.write('\r\x1b[K');
    this.#progressShownAt = 0;
  }

  ask(question: string): Promise<string> {
    return this.#readLine(`${printable(question)} `, { output: process.stderr });
  }

  async #readLine(prompt: string, options: { output?: NodeJS.WriteStream; terminal?: boolean }): Promise<string> {
    this.#clearProgress();
    const reader = (await import('node:readline')).createInterface({ input: process.stdin, ...options });
    return new Promise((resolve) => {
      reader.once('close', () => resolve(''));
      reader.question(prompt, (answer) => {
        resolve(answer.trim());
        reader.close();
      });
    });
  }

  /** Piped in, or typed without being shown. Never an argument, which shell history and other users could see. */
  async readSecret(question: string): Promise<string> {
    if (!isTerminal(0)) return (await this.#readInput(LONGEST_SECRET)).trim();
    process.stderr.write(`${question} `);
    const answer = await this.#readLine('', { terminal: true });
    process.stderr.write('\n');
    return answer;
  }

  /** An optional extra: false where nobody can be asked. */
  async offer(question: string): Promise<boolean> {
    return this.canAsk && /^y(es)?$/i.test(await this.ask(`${question} [y/N]`));
  }

  /** Returns only with consent: `--yes`, or a yes at the terminal. */
  async confirm(question: string): Promise<void> {
    if (this.flags.yes || (await this.offer(question))) return;
    if (this.canAsk) throw new TacitError('needs_confirmation', 'Nothing was changed.');
    throw new TacitError('needs_confirmation', `${question} This needs the user's confirmation.`, {
      hint: this.hasAgent ? 'Ask the user. Add --yes only if they agree.' : 'Run it in a terminal, or add --yes.',
    });
  }

  /** The same, except that a script goes ahead, as it has nobody to ask. */
  async confirmUnlessScripted(question: string): Promise<void> {
    if (this.canAsk || this.hasAgent) await this.confirm(question);
  }

  /** As `confirm`, before printing a secret, which no consent allows in an agent's shell. */
  async confirmSecret(what: string, risk: string): Promise<void> {
    if (!this.hasAgent) return this.confirm(`Print ${what}? ${risk}`);
    throw new TacitError(
      'not_permitted',
      `Tacit never prints ${what} in an agent's shell, where a model would read it.`,
      {
        hint: 'The user can run this in a terminal of their own.',
      },
    );
  }

  /** The words as one text or, for none or `-`, standard input without the colours of a program that wrote it. */
  async readText(words: string[]): Promise<string> {
    if (words.length && words.join() !== '-') return words.join(' ');
    if (words.length || !isTerminal(0)) return stripVTControlCharacters(await this.#readInput(LIMITS.textBytes));
    throw new TacitError('invalid_input', 'The text is missing.', { hint: 'Give it as an argument, or pipe it in.' });
  }

  async #readInput(limit: number): Promise<string> {
    const bytes = await readAtMost(limit, 'The input', process.stdin);
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch (cause) {
      throw new TacitError('invalid_input', 'The input is not UTF-8 text.', { hint: 'Save it as UTF-8.', cause });
    }
  }
}
