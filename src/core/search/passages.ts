const SHORTEST = 100;
const USUAL = 320;
/** A sentence with no end in sight is cut at a space, or anywhere, well within what an embedder reads. */
const PIECE = /\S.{0,478}(?= |$)|\S{1,480}/g;

const paragraphsOf = (text: string): string[] => text.split(/\n[ \t\r]*\n/);

const sentencesOfParagraph = (paragraph: string): string[] =>
  paragraph
    .replace(/\s+/g, ' ')
    .split(/(?<=[.!?]) |(?<=[。！？])/)
    .flatMap((sentence) => sentence.match(PIECE) ?? []);

export const sentencesOf = (text: string): string[] => paragraphsOf(text).flatMap(sentencesOfParagraph);

/** Cuts a text into runs of a few sentences, since one vector for a long text blurs each thing that it says. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let open = '';
  for (const paragraph of paragraphsOf(text)) {
    for (const [position, sentence] of sentencesOfParagraph(paragraph).entries()) {
      if (open.length >= SHORTEST && (position === 0 || open.length + sentence.length >= USUAL)) {
        passages.push(open);
        open = '';
      }
      open = open ? `${open} ${sentence}` : sentence;
    }
  }
  if (open.length < SHORTEST / 2 && passages.length > 0) open = `${passages.pop()} ${open}`.trimEnd();
  return open ? [...passages, open] : passages;
}

/** One of a text's passages with its original line breaks. Passages differ from the text in white space alone. */
export function asWritten(text: string, passages: readonly string[], wanted: number): string {
  let [start, end] = [0, 0];
  for (const passage of passages.slice(0, wanted + 1)) {
    start = end;
    for (const word of passage.split(' ')) end = text.indexOf(word, end) + word.length;
  }
  return text.slice(start, end).trim();
}
