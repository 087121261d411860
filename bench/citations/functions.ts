import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

/** A function as its language's own parser sees it. */
export interface ParsedFunction {
  name: string;
  start: number;
  end: number;
  /** Its syntax tree, which no formatter changes. */
  tree: string;
  /** Its comments and docstrings. */
  prose: string;
}

/** The functions of each text, or null where it does not parse. */
export type Parser = (files: { path: string; text: string }[]) => (ParsedFunction[] | null)[];

export const parsePython: Parser = (files) => {
  const script = fileURLToPath(new URL('python-functions.py', import.meta.url));
  const input = JSON.stringify(files.map(({ text }) => text));
  return JSON.parse(execFileSync('python3', ['-W', 'ignore', script], { input, encoding: 'utf8', maxBuffer: 2 ** 30 }));
};

function treeOf(node: ts.Node): string {
  if (ts.isParenthesizedExpression(node)) return treeOf(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return treeOf(node.type);
  if (ts.isEmptyStatement(node)) return '';
  if (ts.isJsxText(node)) return node.text.replace(/\s+/g, '');
  const isKey = node.parent && (node.parent as ts.NamedDeclaration).name === node;
  if ((ts.isStringLiteral(node) || ts.isIdentifier(node)) && isKey) return `key:${node.text}`;
  // The parser keeps these as fields of a node, not as its children.
  const { text, operator, isTypeOnly, token } = node as ts.Node & Record<string, unknown>;
  const declares = ts.isVariableDeclarationList(node) ? node.flags & ts.NodeFlags.BlockScoped : undefined;
  const parts = [JSON.stringify([node.kind, text, operator, isTypeOnly, token, declares])];
  node.forEachChild((child) => void parts.push(treeOf(child)));
  return `(${parts.join('')})`;
}

function commentsIn(node: ts.Node, file: ts.SourceFile, found = new Map<number, string>()): Map<number, string> {
  const ranges = [ts.getLeadingCommentRanges(file.text, node.pos), ts.getTrailingCommentRanges(file.text, node.end)];
  for (const { pos, end } of ranges.flatMap((list) => list ?? [])) found.set(pos, file.text.slice(pos, end));
  for (const child of node.getChildren(file)) if (!ts.isJSDoc(child)) commentsIn(child, file, found);
  return found;
}

const isFunction = (node: ts.Node | undefined): boolean =>
  node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

function functionName(node: ts.Node): string | undefined {
  if (ts.isVariableStatement(node)) {
    const [declaration] = node.declarationList.declarations;
    return isFunction(declaration?.initializer) ? declaration!.name.getText() : undefined;
  }
  if (ts.isPropertyDeclaration(node)) return isFunction(node.initializer) ? node.name.getText() : undefined;
  if (ts.isConstructorDeclaration(node)) return node.body && 'constructor';
  const declared = ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isAccessor(node);
  return declared && node.body ? (node.name?.getText() ?? 'default') : undefined;
}

function functionsIn(node: ts.Node, file: ts.SourceFile, owner: string, found: ParsedFunction[]): void {
  const name = functionName(node);
  if (name === undefined) {
    const inner =
      (ts.isClassLike(node) || ts.isModuleDeclaration(node)) && node.name ? `${owner}${node.name.text}.` : owner;
    return node.forEachChild((child) => functionsIn(child, file, inner, found));
  }
  const lineAt = (position: number): number => file.getLineAndCharacterOfPosition(position).line + 1;
  const [start, end] = [lineAt(node.getStart()), lineAt(node.end)];
  const comments = [...commentsIn(node, file)].filter(([at]) => lineAt(at) >= start && lineAt(at) <= end);
  const prose = comments.sort((a, b) => a[0] - b[0]).map(([, text]) => text);
  found.push({ name: owner + name, start, end, tree: treeOf(node), prose: prose.join('') });
}

export const parseTypeScript: Parser = (files) =>
  files.map(({ path, text }) => {
    const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
    if ((file as ts.SourceFile & { parseDiagnostics: unknown[] }).parseDiagnostics.length > 0) return null;
    const found: ParsedFunction[] = [];
    functionsIn(file, file, '', found);
    return found;
  });
