import { TacitError } from '../../core/errors.js';
import type { Operation } from '../../operations/operation.js';
import { call, loadOperation, OPERATION_NAMES, type OperationName } from '../../operations/registry.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { type CallMessage, failureOf, type ResultMessage } from './messages.js';

/** The operation of that name, if a page or an HTTP client may call it. */
export async function remoteOperation(name: string): Promise<Operation> {
  const known = OPERATION_NAMES.find((candidate) => candidate === name);
  const operation = known && (await loadOperation(known));
  if (operation && !operation.local) return operation;
  throw new TacitError('not_found', `The API has no operation "${name.slice(0, 80)}".`, {
    hint: operation ? 'It is offered only by the command line and the library.' : 'See /openapi.json.',
  });
}

export async function callRemote(workspace: Workspace, name: string, input: unknown): Promise<object> {
  await remoteOperation(name);
  return call(workspace, name as OperationName, input as never);
}

/** Answers a webview's call. It never throws. */
export async function answer(workspace: Workspace, { id, name, input }: CallMessage): Promise<ResultMessage> {
  try {
    return { type: 'result', id, output: await callRemote(workspace, name, input) };
  } catch (error) {
    return { type: 'result', id, error: failureOf(error) };
  }
}
