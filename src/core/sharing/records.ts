// A record is signed by its author and then sealed, so the remote cannot tell whose it is. Both steps cover the hash of
// the link that it was written under, which ties it to one team, one key and one list of members.
import * as z from 'zod/mini';
import { details, memoryId } from '../memory/record.js';
import { validate } from '../validate.js';
import type { TeamView } from './chain.js';
import { isSignedByAsync } from './identity.js';
import type { Stage } from './roster.js';
import { parseJson, refusal, seal, unseal } from './seal.js';

const contentSchema = z.object({
  type: z.enum(['memory', 'event', 'retraction']),
  /** The team's id of the memory that it is about. */
  subject: memoryId,
  fields: details,
});

export type Content = z.output<typeof contentSchema>;

export interface OpenedRecord extends Content {
  hash: string;
  author: string;
  stage: Stage;
}

const HEADER = /^record1 ([\da-f]{64}) /;
const SIGNED = /^([\da-f]{64})([\da-f]{128})/;

export function sealRecord({ roster, keys, signer }: TeamView, content: Content): string {
  const header = `record1 ${roster.latest.link.hash} `;
  const json = JSON.stringify(content);
  return header + seal(keys[roster.latest.epoch]!, header, signer.key + signer.sign(header + json) + json);
}

export async function openRecord({ roster, keys }: TeamView, line: string, hash: string): Promise<OpenedRecord> {
  const [header, link] = HEADER.exec(line) ?? [];
  if (!header || !link) throw refusal('It is not a record, or it comes from a newer version of Tacit.');
  const stage = roster.stageAt(link);
  if (!stage) throw refusal('It was written for another team, or under a change of members that is missing.');
  const text = unseal(keys[stage.epoch], header, line.slice(header.length));
  const [prefix, author, signature] = SIGNED.exec(text ?? '') ?? [];
  if (!text || !prefix || !author || !signature) throw refusal("It is damaged, or not sealed with the team's key.");
  if (!roster.memberAt(stage.position, author)) throw refusal('Its author is not a member.');
  const json = text.slice(prefix.length);
  if (!(await isSignedByAsync(author, header + json, signature))) throw refusal('Its signature is wrong.');
  if (roster.disowns({ author, position: stage.position, hash })) throw refusal('Its author had been removed.');
  return { ...validate(contentSchema, parseJson(json), 'record'), hash, author, stage };
}
