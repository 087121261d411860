// Feeds the chats through the stop hook, then asks the prompt hook. Usage: npm run build && npx tsx bench/chats.ts
import { estimateTokens } from '../src/core/render/text.js';
import { CHATS, HookedProject } from './chats/hooks.js';
import data from './data/chats.json' with { type: 'json' };
import { median } from './speed/timing.js';

const project = new HookedProject();
let asked = 0;
const ask = (prompt: string): string => project.hook('prompt', `later-${asked++}`, { prompt });
const share = (passed: boolean[]): string => `${passed.filter(Boolean).length}/${passed.length}`;

function score(part: string): Record<string, string | number> {
  const cases = data.cases.filter((each) => each.part === part);
  const replies = (style: 'named' | 'oblique'): string[] => cases.map(({ reports }) => ask(reports[style]));
  const whole = (texts: string[]): boolean[] =>
    cases.map(({ rule }, at) => rule.every((piece) => texts[at]!.toLowerCase().includes(piece.toLowerCase())));
  const named = replies('named');
  return {
    'whole rule, named': share(whole(named)),
    'of those amended': share(whole(named).filter((_, at) => cases[at]!.chats.length > 1)),
    'whole rule, oblique': share(whole(replies('oblique'))),
    silent: share(data.unrelated.filter((each) => each.part === part).map(({ prompt }) => ask(prompt) === '')),
    'median tokens': median(named.filter(Boolean).map(estimateTokens)),
  };
}

try {
  project.capture(CHATS);
  project.tacit(['index']);
  const results = { tuning: score('tuning'), 'held-out': score('held-out') };
  project.env.TACIT_EMBEDDER = 'none';
  console.log(`${CHATS.length} chats`);
  console.table({ ...results, 'held-out, no model': score('held-out') });
} finally {
  project.remove();
}
