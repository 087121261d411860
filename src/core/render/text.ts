/** A cautious estimate: ids and code take more tokens than prose does, and CJK about one a character. */
const BYTES_PER_TOKEN = 3.5;

export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** The start of a text, within a number of tokens, and never half a character. */
export function clipToTokens(text: string, tokens: number): string {
  const room = new Uint8Array(Math.max(0, Math.floor(tokens * BYTES_PER_TOKEN)));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read);
}

/** One line of at most so many characters. */
export function preview(text: string, length = 80): string {
  const line = [
    ...text
      .slice(0, length * 4)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return line.length > length ? `${line.slice(0, length - 1).join('')}…` : line.join('');
}

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;

export const countMemories = (count: number): string => plural(count, 'memory', 'memories');

const UNITS: [name: string, minutes: number][] = [
  ['year', 525_600],
  ['month', 43_800],
  ['day', 1440],
  ['hour', 60],
  ['minute', 1],
];

export function age(time: string, now = Date.now()): string {
  const minutes = (now - Date.parse(time)) / 60_000;
  const unit = UNITS.find(([, length]) => minutes >= length);
  if (unit) return `${plural(Math.floor(minutes / unit[1]), unit[0])} ago`;
  return minutes > -1 ? 'just now' : time.slice(0, 10);
}
