// How often a citation's verdict is wrong, on a real history with labels from the language's own parser.
//   npm run build && npx tsx bench/citations.ts <python|typescript> <clone> [commit ...]
// Each named commit, such as a mass reformat, is a span of its own.
import { type Case, LANGUAGES, spansOf } from './citations/cases.js';
import { inClone } from './citations/checkout.js';
import type { Result } from '../src/index.js';

const [name = '', repository, ...commits] = process.argv.slice(2);
if (!(name in LANGUAGES) || !repository)
  throw new Error('Usage: citations.ts <python|typescript> <clone> [commit ...]');

type Checked = Case & { verdict: Result['citations'][number] };
const checked: Checked[] = [];

for (const { base, later, cases } of spansOf(repository, LANGUAGES[name as keyof typeof LANGUAGES], commits)) {
  await inClone(repository, base, async ({ memory, goTo }) => {
    for (const [index, { path, start, end }] of cases.entries()) {
      await memory.remember({ ref: `case-${index}`, text: 'A note', citations: [`${path}:${start}-${end}`] });
    }
    goTo(later);
    const verdicts = new Map((await memory.verify()).results.map(({ ref, citations }) => [ref, citations[0]!]));
    checked.push(...cases.map((one, index) => ({ ...one, verdict: verdicts.get(`case-${index}`)! })));
  });
}

function rate(cases: Checked[], test: (one: Checked) => boolean): string {
  const count = cases.filter(test).length;
  return `${((100 * count) / (cases.length || 1)).toFixed(1)}% (${count} of ${cases.length})`;
}

const same = checked.filter(({ now }) => now);
const different = checked.filter(({ now }) => !now);
const errorsOf = (flags: (one: Checked) => boolean) => ({
  'false alarms': rate(same, flags),
  misses: rate(different, (one) => !flags(one)),
});
const flagged = ({ verdict }: Checked): boolean => verdict.state !== 'valid';
const located = ({ verdict, now }: Checked): boolean =>
  verdict.path === now!.path && verdict.start === now!.start && verdict.end === now!.end;

console.table({
  Tacit: {
    ...errorsOf(flagged),
    located: rate(
      same.filter((one) => !flagged(one)),
      located,
    ),
  },
  'the file changed': errorsOf(({ fileChanged }) => fileChanged),
  'the text is missing': errorsOf(({ textMissing }) => textMissing),
});

const byFate: Record<string, Record<string, number>> = {};
for (const { fate, verdict } of checked) (byFate[fate] ??= { valid: 0, changed: 0, gone: 0 })[verdict.state]!++;
console.table(byFate);
