import type * as z from 'zod/mini';
import { errorFields } from '../adapters/log.js';
import { codeOf, TacitError, toTacitError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { adminOperations } from './admin/index.js';
import { chatOperations } from './chats/index.js';
import { fileOperations } from './files/index.js';
import { gitOperations } from './git/index.js';
import { importerOperations } from './importers/index.js';
import { memoryOperations } from './memory/index.js';
import { modelOperations } from './models/index.js';
import type { Operation } from './operation.js';
import { searchOperations } from './search/index.js';
import { setupOperations } from './setup/index.js';
import { keepInstructionsCurrent } from './setup/instruction-record.js';
import { standingOperations } from './standing/index.js';
import { teamOperations } from './team/index.js';
import type { Workspace } from './workspace/workspace.js';

/** Loaders, so that a process pays only for the operations that it uses. */
const LOADERS = {
  ...memoryOperations,
  ...searchOperations,
  ...gitOperations,
  ...standingOperations,
  ...modelOperations,
  ...chatOperations,
  ...setupOperations,
  ...fileOperations,
  ...importerOperations,
  ...teamOperations,
  ...adminOperations,
};

export type OperationName = keyof typeof LOADERS;
type Named<Name extends OperationName> = Awaited<ReturnType<(typeof LOADERS)[Name]>>;
export type InputOf<Name extends OperationName> = z.input<Named<Name>['input']>;
export type OutputOf<Name extends OperationName> = z.output<ReturnType<Named<Name>['output']>>;

export const OPERATION_NAMES = Object.keys(LOADERS) as OperationName[];

const loaded = new Map<OperationName, Promise<Operation>>();

export function loadOperation(name: OperationName): Promise<Operation> {
  if (!loaded.has(name)) loaded.set(name, LOADERS[name]());
  return loaded.get(name)!;
}

function checkEnabled({ settings, caller }: Workspace, { effect }: Operation): void {
  if (settings.enabled || !(effect === 'write' || (effect === 'read' && caller.author !== 'user'))) return;
  throw new TacitError('disabled', 'Tacit is turned off here.', { hint: 'The user can turn it on with `tacit on`.' });
}

const ATTEMPTS = 3;

async function attempt(
  workspace: Workspace,
  operation: Operation,
  input: unknown,
  attempts = ATTEMPTS,
): Promise<unknown> {
  await workspace.resources.refresh();
  checkEnabled(workspace, operation);
  try {
    return await operation.run(workspace, input);
  } catch (error) {
    if (codeOf(error) !== 'store_replaced' || attempts === 1) throw error;
    return attempt(workspace, operation, input, attempts - 1);
  }
}

/** How every surface runs an operation: validate, run, log. It only ever throws a `TacitError`. */
export async function call<Name extends OperationName>(
  workspace: Workspace,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const started = Date.now();
  const { surface } = workspace.caller;
  try {
    const operation = await loadOperation(name);
    const output = await attempt(workspace, operation, validate(operation.input, input));
    if (operation.effect !== 'read' && name !== 'instructions') await keepInstructionsCurrent(workspace);
    workspace.log(surface === 'library' ? 'debug' : 'info', name, { surface, ms: Date.now() - started });
    return output as OutputOf<Name>;
  } catch (error) {
    const failure = toTacitError(error);
    workspace.log(failure.code === 'internal' ? 'error' : 'warn', name, {
      surface,
      ms: Date.now() - started,
      ...errorFields(error),
    });
    throw failure;
  }
}
