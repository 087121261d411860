import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, routeOf } from '../../ui/address.js';

test("a view's address gives its parameters back, whatever they hold", async () => {
  const parameters = fc.dictionary(fc.constantFrom('q', 'tag', 'file'), fc.string({ unit: 'grapheme', minLength: 1 }));
  const property = fc.property(parameters, (given) => {
    expect(routeOf(addressOf('/timeline', given))).toEqual({ path: '/timeline', parameters: given });
  });
  await fc.assert(property, { seed: 1 });
});

test('any address that is typed leads somewhere in the app', async () => {
  const typed = fc.string({ unit: fc.constantFrom(...'/\\:?#%[ a') });
  await fc.assert(
    fc.property(typed, (address) => routeOf(address).path.startsWith('/')),
    { seed: 1 },
  );
});
