import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reconcile } from '../../extension/src/settings/reconcile.js';

const sides = (editor, tacit) => ({ editor: { limit: editor }, tacit: { limit: tacit } });
const unset = undefined;

test.each([
  ['the editor changed it', sides(5, 3), sides(3, 3), 'tacit', 5],
  ['the editor unset it', sides(unset, 3), sides(3, 3), 'tacit', unset],
  ['the command line changed it', sides(3, 5), sides(3, 3), 'editor', 5],
  ['both changed it', sides(4, 5), sides(3, 3), 'editor', 5],
  ['a new profile meets an old Tacit', sides(unset, 5), sides(), 'editor', 5],
  ['synced settings meet a new Tacit', sides(5, unset), sides(), 'tacit', 5],
])('%s', (_, now, before, side, value) => {
  expect(reconcile(['limit'], now, before)).toEqual([{ side, name: 'limit', value }]);
});

test("a project's setting is offered to the editor once, when it changes", () => {
  expect(reconcile(['limit'], sides(3, 5), sides(3, 3), true)).toEqual([{ side: 'editor', name: 'limit', value: 5 }]);
  expect(reconcile(['limit'], sides(3, 5), sides(3, 5), true)).toEqual([]);
});

test('both sides always end up equal', async () => {
  const value = fc.constantFrom(unset, 1, 2, ['a'], ['b']);
  const pair = fc.tuple(value, value).map(([editor, tacit]) => sides(editor, tacit));
  const converges = (now, before) => {
    for (const { side, name, value } of reconcile(['limit'], now, before)) now[side][name] = value;
    expect(now.editor).toEqual(now.tacit);
  };
  await fc.assert(fc.property(pair, pair, converges), { seed: 1 });
});
