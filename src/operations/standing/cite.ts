import { type Anchor, isProjectPath } from '../../core/citations/anchor.js';
import { mentionsIn } from '../../core/citations/mentions.js';
import { codeOf } from '../../core/errors.js';
import type { Memory } from '../../core/memory/memory.js';
import type { Draft } from '../../core/memory/record.js';
import { placeName } from '../../core/render/for-model.js';
import { FACT_KINDS } from '../../core/standing/expiry.js';
import type { Workspace } from '../workspace/workspace.js';

/** Adds what an anchor needs to know of where it was made. */
export async function withOrigin(workspace: Workspace, scope: Memory['scope'], anchors: Anchor[]): Promise<Anchor[]> {
  const { commit } = anchors.length > 0 ? await workspace.checkout() : {};
  const project = scope === 'user' ? workspace.project?.id : undefined;
  return anchors.map((anchor) => ({ ...anchor, commit, project }));
}

/** Anchors places such as `src/auth.ts:10-24` to the code that is there now. */
export async function anchorPlaces(workspace: Workspace, places: readonly string[]): Promise<Anchor[]> {
  if (places.length === 0) return [];
  const { citePlace, openTree, parseReference } = await import('./tree.js');
  const tree = openTree(workspace);
  return [...new Set(places)].map((place) => {
    try {
      return citePlace(place, tree, workspace.cwd);
    } catch (error) {
      // An imported memory may be older than the code. It is kept, and its citation says that it no longer holds.
      const { path, lines } = parseReference(place.replaceAll('\\', '/'));
      const keep = workspace.caller.author === 'import' && codeOf(error) !== 'not_permitted' && isProjectPath(path);
      if (!keep) throw error;
      return { path, ...(lines && lines.start >= 1 && lines.start <= lines.end && lines) };
    }
  });
}

export async function anchorMentions(workspace: Workspace, { text, title, kind, scope }: Memory): Promise<Anchor[]> {
  if (!workspace.settings.autoCite || !workspace.project || scope === 'user' || !FACT_KINDS.includes(kind)) return [];
  const said = title ? `${title}\n${text}` : text;
  const mentions = mentionsIn(said);
  if (mentions.files.length + mentions.symbols.length === 0) return [];
  const { autoCite, namesIn, openTree } = await import('./tree.js');
  return autoCite(said, mentions, openTree(workspace), namesIn(workspace.project));
}

/** Another tool's record may say only where the code is. */
const isBare = ({ print, bytes }: Anchor): boolean => !print && !bytes;
const placeOf = (anchor: Anchor): string =>
  anchor.symbol && !anchor.start ? `${anchor.path}#${anchor.symbol}` : placeName(anchor);

/** Anchors the places that a draft names. With `automatic`, a draft that names none cites what its text mentions. */
export async function cite(workspace: Workspace, draft: Draft, { automatic }: { automatic: boolean }): Promise<Draft> {
  const toAnchor = (anchor: Anchor): boolean => isBare(anchor) && draft.scope !== 'user' && draft.author !== 'teammate';
  const places = [...draft.places, ...draft.citations.filter(toAnchor).map(placeOf)];
  const kept = draft.citations.filter((anchor) => !toAnchor(anchor));
  const citesNothing = places.length + kept.length === 0;
  const made =
    automatic && citesNothing ? await anchorMentions(workspace, draft) : await anchorPlaces(workspace, places);
  return { ...draft, citations: [...kept, ...(await withOrigin(workspace, draft.scope, made))], places: [] };
}
