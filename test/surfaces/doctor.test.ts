import { expect, test } from 'vitest';
import { sandbox, texts } from '../support/sandbox.js';
import { connectTo } from '../support/writers.js';

const findingOf = (box) =>
  JSON.parse(box.run(['doctor', '--json']).stdout).findings.find(({ name }) => name === 'Save and recall');

test('with no model and no key configured, doctor saves and recalls a memory, and leaves none', () => {
  const box = sandbox();
  expect(findingOf(box).state).toBe('ok');
  expect(box.tacit('status').stores).toMatchObject([{ scope: 'repo', memories: 0 }]);
});

test.each([
  ['refuses a save', `BEFORE INSERT ON memories BEGIN SELECT raise(ABORT, 'refused'); END`],
  [
    'does not find what it saved',
    `AFTER INSERT ON memories BEGIN UPDATE memories SET session = 'other' WHERE seq = new.seq; END`,
  ],
])('doctor fails an intact store that %s', (_, trigger) => {
  const box = sandbox();
  box.tacit('remember', 'The port is 8080');
  const connection = connectTo(box);
  connection.exec(`CREATE TRIGGER fault ${trigger}`);
  connection.close();

  expect(findingOf(box).state).toBe('failed');
  expect(box.run(['doctor']).status).toBe(1);
  expect(texts(box.tacit('list'))).toEqual(['The port is 8080']);
});
