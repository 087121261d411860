import { isAbsolute } from 'node:path';
import type { Environment } from '../../adapters/folders.js';
import { TacitError } from '../../core/errors.js';
import { keepDraining } from '../../operations/jobs/background.js';
import { Workspace } from '../../operations/workspace/workspace.js';
import { sessionFrom } from '../session.js';

/** One server can be asked about several projects, when its client did not start it in one. */
export class Workspaces {
  readonly #open = new Map<string, Promise<Workspace>>();

  constructor(readonly env: Environment) {}

  /** Where the client started the server. It has no project when that is a home or config folder. */
  async launched(): Promise<Workspace> {
    const here = await this.at(this.env.TACIT_PROJECT || process.cwd());
    const named = this.env.CURSOR_PROJECT_DIR || this.env.CLAUDE_PROJECT_DIR;
    return here.project || !named ? here : this.at(named);
  }

  at(cwd: string): Promise<Workspace> {
    if (!isAbsolute(cwd)) throw new TacitError('invalid_input', "cwd: expected the project's absolute path.");
    let workspace = this.#open.get(cwd);
    if (!workspace) {
      workspace = Workspace.open(
        { cwd, env: this.env },
        { surface: 'mcp', author: 'agent', session: sessionFrom(this.env) },
      );
      this.#open.set(cwd, workspace);
      workspace.then(keepDraining).catch(() => this.#open.delete(cwd));
    }
    return workspace;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map(async (workspace) => (await workspace).close()));
  }
}
