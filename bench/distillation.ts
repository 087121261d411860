/** Precision and coverage of distillation. Usage: npx tsx bench/distillation.ts [--failures] (of the tuning part) */
import { distil } from '../src/core/chats/distil.js';
import data from './data/distillation.json' with { type: 'json' };

for (const part of ['tuning', 'held-out']) {
  const rows = data.messages.filter((row) => row.part === part).map((row) => ({ ...row, found: distil(row) }));
  const isRight = (row, memory) => memory.kind === row.kind && memory.scope === row.scope;
  const made = rows.flatMap((row) => row.found.map((memory) => isRight(row, memory)));
  const wanted = rows.filter((row) => row.kind);
  const covered = wanted.filter((row) => row.found.some((memory) => isRight(row, memory)));
  console.log(
    `${part}: ${rows.length} messages, precision ${made.filter(Boolean).length}/${made.length}, coverage ${covered.length}/${wanted.length}`,
  );
  if (part === 'tuning' && process.argv.includes('--failures')) {
    console.log(rows.filter((row) => (row.kind ? !covered.includes(row) : row.found.length > 0)));
  }
}
