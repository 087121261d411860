import type { Author, Details, Memory, MemoryEvent } from '../memory/memory.js';

export interface Votes {
  up: number;
  down: number;
  /** Reported as outdated, and not confirmed since. */
  outdated: boolean;
  /** The same, counting only people's reports. */
  outdatedByPerson: boolean;
  retired: boolean;
  /** The document that it was retired into. */
  promotedTo?: string;
  /** A person has confirmed it. */
  vouched: boolean;
  /** When it was last confirmed, or 0. */
  confirmedAt: number;
}

const isPerson = (author: Author): boolean => author === 'user' || author === 'teammate';

/** A model cannot overrule a person: only a person's confirmation undoes a person's report or a retirement. */
export function tally(events: readonly MemoryEvent[]): Votes {
  const votes: Votes = {
    up: 0,
    down: 0,
    outdated: false,
    outdatedByPerson: false,
    retired: false,
    vouched: false,
    confirmedAt: 0,
  };
  for (const { type, author, time, data } of events) {
    if (type === 'outdated') {
      votes.down++;
      votes.outdated = true;
      votes.outdatedByPerson ||= isPerson(author);
    } else if (type === 'retire') {
      votes.retired = true;
      votes.promotedTo = typeof data?.promotedTo === 'string' ? data.promotedTo : undefined;
    } else if (type === 'confirm') {
      if (isPerson(author)) Object.assign(votes, { outdatedByPerson: false, retired: false, vouched: true });
      votes.up++;
      votes.outdated = votes.outdatedByPerson;
      votes.confirmedAt = Date.parse(time);
    }
  }
  return votes;
}

/** What a confirmation records when the same text is saved again: where it was said, and any fresh citations. */
export function restatement(twin: Memory, { branch, commit, citations }: Memory): Details {
  const explicit = (memory: Pick<Memory, 'citations'>): boolean => memory.citations.some((anchor) => !anchor.auto);
  const anchorsAnew = citations.length > 0 && (explicit({ citations }) || !explicit(twin));
  return { branch, commit, citations: anchorsAnew ? citations : undefined } as Details;
}
