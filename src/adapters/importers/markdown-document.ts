import { parse } from 'yaml';

export interface Section {
  /** The headings that it stands under, outermost first. */
  headings: string[];
  body: string;
}

export interface MarkdownDocument {
  /** The front matter, with names in lower case. */
  fields: Map<string, string[]>;
  body: string;
}

const FRONT_MATTER = /^\s*---\n([^]*?)\n(?:---|\.\.\.)(?:\n|$)/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)$/;
const UNDERLINE = /^ {0,3}(=+|-{2,})$/;
const FENCE = /^\s*(`{3,}(?!`)(?=[^`]*$)|~{3,})/;

function fieldsOf(mapping: object): [string, string[]][] {
  return Object.entries(mapping).flatMap(([name, value]: [string, unknown]) =>
    value instanceof Object && !Array.isArray(value)
      ? fieldsOf(value)
      : [[name.toLowerCase(), [value].flat().filter((item) => typeof item === 'string' && item) as string[]]],
  );
}

function parseYaml(text: string): unknown {
  try {
    return parse(text, { schema: 'failsafe', logLevel: 'error' });
  } catch {
    return undefined;
  }
}

/** Front matter that is not YAML stays in the body, so that none of it is lost. */
export function parseMarkdown(text: string): MarkdownDocument {
  const [block = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const mapping = parseYaml(yaml);
  const isMapping = mapping instanceof Object && !Array.isArray(mapping);
  const body = isMapping ? text.slice(block.length) : text;
  return { fields: new Map(isMapping ? fieldsOf(mapping) : []), body: body.trim() };
}

/** The heading that starts at a line, and how many lines it takes. */
function headingAt(lines: string[], at: number): { level: number; text: string; length: number } | undefined {
  const [, marks, text] = HEADING.exec(lines[at]!) ?? [];
  if (marks && text) return { level: marks.length, text: text.replace(/ #+$/, ''), length: 1 };
  const underline = UNDERLINE.exec(lines[at + 1] ?? '')?.[1];
  if (!underline || lines[at - 1] || !/^[\p{L}\p{N}]/u.test(lines[at]!)) return undefined;
  return { level: underline.startsWith('=') ? 1 : 2, text: lines[at]!, length: 2 };
}

/** Every section in order, also those with a heading and nothing under it. */
export function sectionsOf(body: string): Section[] {
  const lines = body.split('\n');
  const sections: { path: { level: number; text: string }[]; lines: string[] }[] = [{ path: [], lines: [] }];
  let fence: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const [line, current] = [lines[at]!, sections.at(-1)!];
    const heading = fence ? undefined : headingAt(lines, at);
    if (heading) {
      sections.push({ path: [...current.path.filter(({ level }) => level < heading.level), heading], lines: [] });
      at += heading.length - 1;
      continue;
    }
    const marks = FENCE.exec(line)?.[1];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && marks === line.trim()) fence = undefined;
    current.lines.push(line);
  }
  return sections.map(({ path, lines }) => ({ headings: path.map(({ text }) => text), body: lines.join('\n').trim() }));
}
