// The changes that need a person's yes.
import type { VNode } from 'preact';
import { placeName } from '../../src/core/render/for-model.js';
import { plural, preview } from '../../src/core/render/text.js';
import type { Result } from '../../src/operations/results.js';
import { useQuery } from '../data.js';
import { call } from '../host.js';
import { Loaded } from '../parts/controls.js';
import { Dialog } from '../parts/dialog.js';
import { update } from '../route.js';
import { type AboutMemory, useIsShared } from './forms.js';

/** What a memory replaced, at any distance. */
function replacedBy(id: string, chain: Result[]): Result[] {
  const ids = new Set([id]);
  for (const later of ids) for (const version of chain) if (version.replacedBy.includes(later)) ids.add(version.id);
  return chain.filter((version) => version.id !== id && ids.has(version.id));
}

function AlsoErase({ name, memories, what }: { name: string; memories: Result[]; what: string }): VNode | null {
  if (!memories.length) return null;
  return (
    <label class="choice">
      <input type="checkbox" name={name} />
      Also erase {plural(memories.length, what)}
    </label>
  );
}

/** Forgetting one's own shared memory retracts it. A teammate's is retracted only if an admin asks for that. */
function TeamEffect({ memory }: { memory: Result }): VNode | null {
  const isShared = useIsShared(memory);
  const team = useQuery('teamList', isShared ? {} : undefined).data;
  if (!isShared) return null;
  if (memory.author !== 'teammate') return <p>You shared it, so it is erased for the whole team.</p>;
  return (
    <>
      <p>A teammate shared it, and the rest of the team keeps it.</p>
      {team?.members.some(({ you, admin }) => you && admin) && (
        <label class="choice">
          <input type="checkbox" name="retract" />
          Erase it for the whole team instead
        </label>
      )}
    </>
  );
}

export function Forget({ memory, onClose }: AboutMemory): VNode {
  const turns = useQuery('sourceTurns', { id: memory.id });
  const history = useQuery('history', { id: memory.id });
  const earlier = replacedBy(memory.id, history.data?.results ?? []);
  async function run(field: (name: string) => string): Promise<string> {
    const versions = [...(field('earlier') ? earlier : []), memory];
    const retracted = field('retract') ? versions.filter(({ author }) => author === 'teammate') : [];
    const others = [
      ...versions.filter((version) => !retracted.includes(version)),
      ...(field('turns') ? turns.data!.results : []),
    ];
    await call('forget', { id: others.map(({ id }) => id) });
    for (const { id } of retracted) await call('retract', { id });
    update({ id: undefined });
    return retracted.length ? 'Erased. The retraction goes out with the next sync.' : 'Forgotten.';
  }
  return (
    <Dialog title="Forget this memory?" onClose={onClose} action={{ label: 'Forget', danger: true, run }}>
      <blockquote>{preview(memory.text, 240)}</blockquote>
      <p>It is erased for good, from backups too. This cannot be undone.</p>
      <TeamEffect memory={memory} />
      <Loaded query={history}>{() => <AlsoErase name="earlier" memories={earlier} what="earlier version" />}</Loaded>
      <Loaded query={turns}>
        {({ results }) => <AlsoErase name="turns" memories={results} what="related chat message" />}
      </Loaded>
    </Dialog>
  );
}

export function Share({ memory, onClose }: AboutMemory): VNode {
  const { id, text, citations } = memory;
  const check = useQuery('share', { id, dryRun: true });
  const run = (): Promise<string> => call('share', { id }).then(() => 'Shared. It goes out with the next sync.');
  return (
    <Dialog
      title="Share with the team?"
      onClose={onClose}
      action={check.data?.shared.length ? { label: 'Share', run } : undefined}
    >
      <blockquote class="text">{text}</blockquote>
      <Loaded query={check}>
        {({ shared }) => (
          <p>
            {shared.length ? 'Every member will be able to read it, under your name' : 'It is shared already'}
            {citations.length > 0 && `, with the code at ${citations.map(placeName).join(', ')}`}.
          </p>
        )}
      </Loaded>
    </Dialog>
  );
}
