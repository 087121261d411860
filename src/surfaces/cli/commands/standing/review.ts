import { explain, TacitError } from '../../../../core/errors.js';
import { shortId } from '../../../../core/memory/ids.js';
import type { Result } from '../../../../operations/results.js';
import type { Invocation } from '../../command.js';
import { formatResult, indent } from '../../format.js';

type Context = Pick<Invocation, 'terminal' | 'call'>;

/** Returns false when the person wants to stop. */
async function decide({ id }: Result, context: Context): Promise<boolean> {
  const { terminal, call } = context;
  for (;;) {
    // An empty answer is also what Ctrl+C and Ctrl+D give.
    const answer = (await terminal.ask('[c]onfirm, [e]dit, [r]etire, [s]kip, or Enter to stop:')).toLowerCase();
    if (/^(?:q|quit|)$/.test(answer)) return false;
    if (/^s(?:kip)?$/.test(answer)) return true;
    if (/^c(?:onfirm)?$/.test(answer)) {
      await call('feedback', { id, verdict: 'confirm' });
      terminal.note('Confirmed.');
    } else if (/^r(?:etire)?$/.test(answer)) {
      await call('retire', { id });
      terminal.note('Retired.');
    } else if (/^(?:e|edit|correct)$/.test(answer)) {
      const text = await terminal.ask('What holds now?');
      if (!text) continue;
      const { correction } = await call('feedback', { id, verdict: 'outdated', correction: text });
      terminal.note(`Replaced with ${shortId(correction!.id)}.`);
    } else continue;
    return true;
  }
}

export async function walkThrough(queue: readonly Result[], context: Context): Promise<void> {
  const { terminal, call } = context;
  for (const [index, { id }] of queue.entries()) {
    // An earlier answer may have settled this one too.
    const result = await call('show', { id });
    if (result.concerns.length === 0) continue;
    const others = [...result.conflictsWith, ...(result.possiblyReplacedBy ? [result.possiblyReplacedBy] : [])];
    const compared = await Promise.all(others.map((other) => call('show', { id: other })));
    terminal.show(result, (paint) =>
      [
        `\n${paint('bold', `${index + 1} of ${queue.length}`)}`,
        formatResult(result, paint, { full: true }),
        ...compared.map((other) => indent(`Compare: ${formatResult(other, paint)}`)),
      ].join('\n'),
    );
    try {
      if (!(await decide(result, context))) return;
    } catch (error) {
      if (!(error instanceof TacitError) || error.code !== 'invalid_input') throw error;
      terminal.note(explain(error));
    }
  }
}
