import type { VNode } from 'preact';
import type { Scope } from '../../src/core/memory/memory.js';
import { placeName } from '../../src/core/render/for-model.js';
import { preview } from '../../src/core/render/text.js';
import type { InputOf, OutputOf } from '../../src/operations/registry.js';
import type { Result } from '../../src/operations/results.js';
import { useQuery } from '../data.js';
import { call } from '../host.js';
import { Dialog } from '../parts/dialog.js';
import { NOTE_KINDS } from '../parts/filters.js';
import { update } from '../route.js';

export interface AboutMemory {
  memory: Result;
  onClose: () => void;
}

export const useIsShared = ({ id }: Result): boolean =>
  Boolean(useQuery('share', { id, dryRun: true }).data?.alreadyShared.length);

const listIn = (text: string): string[] => text.split(',').flatMap((item) => item.trim() || []);

const contentOf = (field: (name: string) => string) => ({
  text: field('text'),
  kind: field('kind') as InputOf<'remember'>['kind'],
  tags: listIn(field('tags')),
  citations: listIn(field('citations')),
});

function opened({ id, outcome, redacted, similar }: OutputOf<'remember'>): string {
  update({ id });
  return [
    outcome === 'saved' ? 'Saved.' : 'That was known already.',
    redacted && 'A secret or private part was left out.',
    similar[0] && `It resembles “${preview(similar[0].text, 60)}”`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const TextField = ({ text }: { text?: string }): VNode => (
  <textarea
    name="text"
    aria-label="Text"
    placeholder="What should be remembered, and why?"
    defaultValue={text}
    required
    autofocus
  />
);

const placesOf = ({ citations }: Result): string =>
  citations
    .filter(({ state, auto, wholeFile }) => state !== 'gone' && !(auto && wholeFile))
    .map((place) => (place.wholeFile ? place.path : placeName(place)))
    .join(', ');

function Fields({ memory }: { memory?: Result }): VNode {
  return (
    <>
      <TextField text={memory?.text} />
      <div class="fields">
        <label>
          Kind
          <select name="kind">
            {NOTE_KINDS.map((kind) => (
              <option ref={(option) => void (option && (option.defaultSelected = kind === memory?.kind))}>
                {kind}
              </option>
            ))}
          </select>
        </label>
        {!memory && (
          <label>
            Scope
            <select name="scope">
              <option value="repo">This project</option>
              <option value="user">All projects</option>
            </select>
          </label>
        )}
        <label>
          Tags
          <input name="tags" placeholder="e.g. auth, billing" defaultValue={memory?.tags.join(', ')} />
        </label>
      </div>
      <label>
        Code that supports it
        <input
          name="citations"
          placeholder="e.g. src/auth.ts:10-24, src/db.ts#connect"
          defaultValue={memory && placesOf(memory)}
        />
      </label>
    </>
  );
}

export function NewMemory({ onClose }: Pick<AboutMemory, 'onClose'>): VNode {
  const run = async (field: (name: string) => string): Promise<string> =>
    opened(await call('remember', { ...contentOf(field), scope: field('scope') as Scope }));
  return (
    <Dialog title="New memory" onClose={onClose} action={{ label: 'Save', run }}>
      <Fields />
    </Dialog>
  );
}

export function Correct({ memory, onClose }: AboutMemory): VNode {
  const isShared = useIsShared(memory);
  async function run(field: (name: string) => string): Promise<string> {
    const content = contentOf(field);
    // A field that was left alone is inherited, since its text cannot tell a comma in a name from one between two.
    const tags = field('tags') === memory.tags.join(', ') ? undefined : content.tags;
    const citations = field('citations') === placesOf(memory) ? undefined : content.citations;
    return opened(await call('correct', { ...content, tags, citations, id: memory.id }));
  }
  return (
    <Dialog title="Correct this memory" onClose={onClose} action={{ label: 'Save correction', run }}>
      <p>The correction takes its place. The old text stays in the history.</p>
      {isShared && (
        <p>
          This memory is shared, so your correction goes to the team too. If it cites uncommitted code, it waits under
          Review.
        </p>
      )}
      <Fields memory={memory} />
    </Dialog>
  );
}

/** A memory file's title is its path. */
export function EditFile({ memory, onClose }: AboutMemory): VNode {
  async function run(field: (name: string) => string): Promise<string> {
    const { path, redacted } = await call('writeFile', { path: memory.title!, text: field('text') });
    return opened({ id: (await call('readFile', { path })).id, outcome: 'saved', redacted, similar: [] });
  }
  return (
    <Dialog title={`Edit ${memory.title}`} onClose={onClose} action={{ label: 'Save', run }}>
      <TextField text={memory.text} />
    </Dialog>
  );
}
