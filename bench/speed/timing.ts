import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export interface Place {
  cwd: string;
  env: Record<string, string>;
}

export type Report = (measure: string, value: number) => void;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

export async function timeOnce(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median milliseconds of one call for each input. No input is used twice, so no cache of answers can help. */
export async function timeEach<Input>(inputs: readonly Input[], work: (input: Input) => unknown): Promise<number> {
  const times: number[] = [];
  for (const input of inputs) times.push(await timeOnce(() => work(input)));
  return median(times);
}

export const runNode = (place: Place, args: string[], input = ''): string =>
  execFileSync(process.execPath, args, { ...place, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });

export const residentMegabytes = (pid: number): number =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;

export interface Server {
  pid: number;
  call(name: string, input: object): Promise<unknown>;
  close(): Promise<void>;
}

/** The least of an MCP client, so that every server is timed without a client's own cost. */
export async function startServer(place: Place, args: string[]): Promise<Server> {
  const child = spawn(process.execPath, args, { ...place, stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  async function request(method: string, params: object): Promise<unknown> {
    send({ id: ++id, method, params });
    const { result, error } = JSON.parse((await lines.next()).value);
    if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
    return result;
  }
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return {
    pid: child.pid!,
    call: (name, input) => request('tools/call', { name, arguments: input }),
    async close() {
      child.kill();
      await once(child, 'close');
    },
  };
}
