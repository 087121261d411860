import type { VNode } from 'preact';
import { KINDS, type Kind, type Scope } from '../../src/core/memory/memory.js';
import { DAY } from '../../src/core/time.js';
import type { FilterInput } from '../../src/operations/filters.js';
import type { Parameters } from '../address.js';
import { update, useRoute } from '../route.js';
import { Button } from './controls.js';

/** What someone wrote down, as against what was captured. */
export const NOTE_KINDS: Kind[] = ['context', 'decision', 'pattern', 'bug', 'preference', 'summary'];

const CHOICES = {
  kind: { '': 'Any kind', notes: 'Notes only', ...Object.fromEntries(KINDS.map((kind) => [kind, kind])) },
  scope: { '': 'Any scope', repo: 'This project', user: 'All projects' },
  days: { '': 'Any time', 1: 'Today', 7: 'Past week', 31: 'Past month', 366: 'Past year' },
};
const LABELS = { kind: 'Kind', scope: 'Scope', days: 'Time', tag: 'Tag', file: 'File or folder' };
const NAMES = [...Object.keys(LABELS), 'pinned'];

export const isFiltered = (parameters: Parameters): boolean => NAMES.some((name) => parameters[name]);

export function filtersOf({ kind, scope, days, tag, file }: Parameters): FilterInput {
  const since = Number(days)
    ? new Date(new Date().setHours(24, 0, 0, 0) - Number(days) * DAY).toISOString()
    : undefined;
  return { kind: kind === 'notes' ? NOTE_KINDS : (kind as Kind), scope: scope as Scope, since, tag, file };
}

export function Toggle({ name, children }: { name: string; children: string }): VNode {
  const on = Boolean(useRoute().parameters[name]);
  return (
    <button type="button" aria-pressed={on} onClick={() => update({ [name]: on ? undefined : 'yes' })}>
      {children}
    </button>
  );
}

export function Filters({ children }: { children?: VNode | false }): VNode {
  const { parameters } = useRoute();
  const bound = (name: keyof typeof LABELS) => ({
    'aria-label': LABELS[name],
    class: parameters[name] && 'set',
    value: parameters[name] ?? '',
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => update({ [name]: currentTarget.value }),
  });
  return (
    <>
      {(['kind', 'scope', 'days'] as const).map((name) => (
        <select key={name} {...bound(name)}>
          {Object.entries<string>(CHOICES[name])
            .sort(([a], [b]) => Number(Boolean(a)) - Number(Boolean(b)))
            .map(([value, label]) => (
              <option value={value}>{label}</option>
            ))}
        </select>
      ))}
      <input {...bound('tag')} placeholder={LABELS.tag} size={6} autocomplete="off" />
      <input {...bound('file')} placeholder={LABELS.file} size={11} autocomplete="off" />
      {children}
      {isFiltered(parameters) && (
        <Button quiet onClick={() => update(Object.fromEntries(NAMES.map((name) => [name, undefined])))}>
          Clear
        </Button>
      )}
    </>
  );
}
