import { plainName } from './identity.js';
import { type Link, NAME_CONTEXT } from './links.js';
import { refusal, unseal } from './seal.js';

export interface Member {
  key: string;
  recipient: string;
  sealedName: string;
  admin: boolean;
}

/** The team as one link left it. */
export interface Stage {
  link: Link;
  position: number;
  /** Which team key is in use. Each removal starts a new one. */
  epoch: number;
}

/** Who was in the team at each link of a chain. */
export class Roster {
  readonly stages: Stage[] = [];
  /** As of the latest link. */
  readonly members = new Map<string, Member>();
  /** What each link made of a person, oldest first. A removal leaves no member. */
  readonly #changes = new Map<string, { position: number; member?: Member }[]>();
  readonly #byHash = new Map<string, Stage>();
  readonly #removals: { member: string; position: number; kept: Set<string> }[] = [];
  /** Past and present, in order of arrival. */
  readonly #everyone = new Map<string, Member>();

  /** The first link is the founding one. */
  constructor(links: readonly Link[]) {
    links.forEach((link) => this.extend(link));
  }

  get latest(): Stage {
    return this.stages.at(-1)!;
  }

  stageAt(hash: string): Stage | undefined {
    return this.#byHash.get(hash);
  }

  /** Somebody as a member at the link in this position, if they were one then. */
  memberAt(position: number, key: string): Member | undefined {
    return this.#changes.get(key)?.findLast((change) => change.position <= position)?.member;
  }

  wasEverMember(key: string): boolean {
    return this.#everyone.has(key);
  }

  /** Takes a link whose signature has been checked, or refuses it. */
  extend(link: Link): void {
    const before = this.stages.at(-1);
    this.#check(link, before);
    const { members } = this;
    const position = this.stages.length;
    if (link.action === 'remove') {
      members.delete(link.member);
      this.#removals.push({ member: link.member, position, kept: new Set(link.kept) });
    } else {
      const member = { key: link.member, recipient: link.recipient, sealedName: link.name, admin: link.admin };
      members.set(member.key, member);
      this.#everyone.set(member.key, member);
    }
    const changes = this.#changes.get(link.member) ?? [];
    changes.push({ position, member: members.get(link.member) });
    this.#changes.set(link.member, changes);
    this.stages.push({ link, position, epoch: this.#removals.length });
    this.#byHash.set(link.hash, this.latest);
  }

  #check(link: Link, before: Stage | undefined): void {
    if (link.action === 'found') {
      if (before || link.by !== link.member) throw refusal('It founds another team.');
      return;
    }
    const parent = this.stageAt(link.previous);
    if (!parent) throw refusal('It changes the members of another team, or follows a change that is missing.');
    if (!this.memberAt(parent.position, link.by)?.admin)
      throw refusal('It changes the members, but no admin signed it.');
    if (parent !== before) throw refusal('It forks the history of members.');
    if (link.member === link.by) throw refusal("It changes its signer's own membership.");
  }

  /** Whether a later removal of its author left a record out. */
  disowns({ author, position, hash }: { author: string; position: number; hash: string }): boolean {
    return this.#removals.some(
      (removal) => removal.member === author && removal.position > position && !removal.kept.has(hash),
    );
  }

  /** The latest link that hands a current member the team's keys. */
  grantTo(key: string): Link {
    return this.stages.findLast(({ link }) => link.action === 'remove' || link.member === key)!.link;
  }

  /** By key. Whoever comes second under a name also shows the start of their key. */
  names(keys: readonly string[]): Map<string, string> {
    const taken = new Set<string>();
    return new Map(
      [...this.#everyone.values()].map(({ key, sealedName }) => {
        const name = plainName(unseal(keys[0], NAME_CONTEXT, sealedName) ?? '');
        const shown = taken.has(name.toLowerCase()) ? `${name} (${key.slice(0, 8)})` : name;
        taken.add(name.toLowerCase());
        return [key, shown];
      }),
    );
  }
}
