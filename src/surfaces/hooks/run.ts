import { clientFolders } from '../../adapters/agents/client-folders.js';
import { clearSlowKey, type FaultCode, noteFault, noteRun } from '../../adapters/agents/hook-notes.js';
import {
  formatReply,
  HOOK_EVENTS,
  type HookClient,
  type HookEvent,
  isHookClient,
  parseHookInput,
} from '../../adapters/agents/hook-protocol.js';
import { stringOf } from '../../adapters/agents/json-values.js';
import type { Probed } from '../../adapters/agents/probes.js';
import { findFolders, type Folders } from '../../adapters/folders.js';
import { errorFields } from '../../adapters/log.js';
import { messageOf, toTacitError } from '../../core/errors.js';
import { Workspace } from '../../operations/workspace/workspace.js';
import { writeOut } from '../cli/terminal.js';
import { afterReply, CAPTURES, HANDLERS } from './events.js';
import { HookFault, within } from './fault.js';
import { folderOf } from './folder.js';
import { readPayload } from './payload.js';
import { inTime, openStores } from './stores.js';

// In milliseconds. The deadline leaves a hook's own work room on a slow machine.
const LOCK_WAIT = 300;
const DEADLINE = 10_000;

const codeFor = (error: unknown): FaultCode => (error instanceof HookFault ? error.code : toTacitError(error).code);

class Hook {
  workspace: Workspace | undefined;

  constructor(
    public client: HookClient,
    readonly event: HookEvent,
    readonly folders: Folders,
  ) {}

  async run(): Promise<void> {
    const { folders, event } = this;
    const payload = await readPayload();
    if (payload.tacit_probe) return this.#probe(stringOf(payload.cwd));
    const { session, ...input } = parseHookInput(this.client, payload, clientFolders(folders.home, process.env));
    if (!session) throw new HookFault('bad_payload');
    if (event === 'tool' && !input.files.length) return;
    if (input.client !== this.client && (await this.#hasOwnHooks(input.client))) return;
    this.client = input.client;
    const workspace = await this.#open(folderOf(input, folders.home), session);
    // While Tacit is off, a capture still opens them to pass over what was said.
    if (workspace.settings.enabled || CAPTURES.includes(event)) await openStores(workspace, payload);
    const injection = await HANDLERS[event](workspace, { ...input, session });
    if (injection?.text) writeOut(formatReply(this.client, event, injection));
    noteRun(folders, this.client);
    await afterReply(workspace, event);
    await workspace.close();
  }

  async #open(cwd = process.cwd(), session?: string): Promise<Workspace> {
    const options = { cwd, env: process.env, patience: LOCK_WAIT };
    return (this.workspace = await Workspace.open(options, { surface: 'hook', author: 'auto', session }));
  }

  /** A client that also runs Claude Code's hooks would otherwise get everything twice. */
  async #hasOwnHooks(client: HookClient): Promise<boolean> {
    return (await import('../../adapters/agents/own-hooks.js')).hasOwnHooks(this.folders, process.env, client);
  }

  async #probe(cwd: string | undefined): Promise<void> {
    const workspace = await this.#open(cwd);
    const closed: Probed['closed'] = [];
    for (const scope of ['user', 'repo'] as const) {
      await inTime(workspace, () => workspace.existingStore(scope)).catch((error: unknown) =>
        closed.push({ scope, code: codeFor(error), message: messageOf(error) }),
      );
    }
    if (!closed.length) clearSlowKey(this.folders);
    writeOut(`${JSON.stringify({ closed })}\n`);
  }
}

/** `tacit hook <client> <event>`. Whatever happens it exits 0, and a failure is left for `tacit doctor`. */
export async function runHook([client = '', name]: string[]): Promise<never> {
  const folders = findFolders(process.env);
  const event = HOOK_EVENTS.find((known) => known === name);
  const hook = event && isHookClient(client) ? new Hook(client, event, folders) : undefined;
  function fail(error: unknown): never {
    try {
      const [code, project] = [codeFor(error), hook?.workspace?.project?.name];
      hook?.workspace?.log('warn', 'hook', { client: hook.client, hook: event, ...errorFields(error), code });
      noteFault(folders, hook?.client ?? 'unknown', {
        code,
        event: event ?? 'agent',
        project,
        time: new Date().toISOString(),
      });
    } finally {
      process.exit(0);
    }
  }
  process.on('uncaughtException', fail);
  if (!hook) {
    process.stderr.write('tacit: expected a client and an event. See `tacit hook --help`.\n');
    if (process.stdin.isTTY) process.exit(0);
    fail(new HookFault('bad_arguments'));
  }
  await within(DEADLINE, () => new HookFault('timeout'), hook.run()).catch(fail);
  process.exit(0);
}
