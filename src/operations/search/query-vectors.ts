import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

export function queryVectors(
  _w: Workspace,
  _s: Store[],
  _t: string,
): Promise<{ vectors: Map<Store, Float32Array>; notices: string[] }> {
  return Promise.resolve({ vectors: new Map<Store, Float32Array>(), notices: [] });
}
