import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, routeOf } from '../../ui/address.js';

test("a view's address gives its parameters back, whatever they hold", () => {
  const parameters = fc.dictionary(fc.constantFrom('q', 'tag', 'file'), fc.string({ unit: 'grapheme', minLength: 1 }));
  const property = fc.property(parameters, (given) => {
    expect(routeOf(addressOf('/timeline', given))).toEqual({ path: '/timeline', parameters: given });
  });
  fc.assert(property, { seed: 1 });
});

test('any address that is typed leads somewhere in the app', () => {
  const typed = fc.string({ unit: fc.constantFrom(...'/\\:?#%[ a') });
  fc.assert(
    fc.property(typed, (address) => routeOf(address).path.startsWith('/')),
    { seed: 1 },
  );
});
