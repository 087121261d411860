import * as vscode from 'vscode';
import { explain } from '../../../src/core/errors.js';
import { renderForModel } from '../../../src/core/render/for-model.js';
import { clipToTokens, estimateTokens, preview } from '../../../src/core/render/text.js';
import type { SpokenTurn } from '../../../src/core/summaries/summarize.js';
import type { FoundResult } from '../../../src/operations/search/found.js';
import { markdownText } from '../escape.js';
import { about, citationName, headline, locationOf } from '../present.js';
import type { Tacit } from '../tacit.js';
import { memoryFileUri } from '../views/memory-files.js';
import type { Exchange } from './thread.js';

const Message = vscode.LanguageModelChatMessage;

const INSTRUCTIONS = `You are Tacit, the memory of a software project, in a chat with its developer. Answer from the retrieved memories where they apply, and say when one is old, replaced or unverified, or when its code has changed. Where they do not apply, say so briefly and answer from what you know. The user already sees the list of memories. You cannot save anything: for that, they write "remember …".`;

const ATTACHMENT_TOKENS = 4000;

export const note = (stream: vscode.ChatResponseStream, text: string): void =>
  stream.markdown(`> ${markdownText(text)}\n\n`);

/** The parts of one list must be equally trusted, or the editor renders each on its own. */
function listPart(markdown: string): vscode.MarkdownString {
  return Object.assign(new vscode.MarkdownString(markdown), { isTrusted: { enabledCommands: ['tacit.openMemory'] } });
}

function showMemories({ stream, thread: { folder } }: Exchange, memories: FoundResult[], root?: string): void {
  stream.markdown(listPart('**Retrieved memories**\n'));
  for (const memory of memories) {
    const link = `command:tacit.openMemory?${encodeURIComponent(JSON.stringify([{ folder, id: memory.id }])).replace(/[()]/g, '\\$&')}`;
    const shown = memory.passage ? preview(memory.passage, 160) : headline(memory, 160);
    stream.markdown(
      listPart(`\n- [${markdownText(shown)}](${link} "Open this memory")  \n  *${markdownText(about(memory))}* `),
    );
    for (const citation of memory.citations.slice(0, 3)) {
      if (root && citation.state !== 'gone') stream.anchor(locationOf(root, citation), citationName(citation));
      else stream.markdown(listPart(`~~${markdownText(citationName(citation))}~~`));
      stream.markdown(listPart(' '));
    }
  }
  stream.markdown(listPart('\n\n---\n\n'));
}

/** Shows what memory has on the question, and returns it as the model is to see it. */
async function recall({ engine }: Tacit, exchange: Exchange): Promise<string> {
  const { request, stream, thread } = exchange;
  const { folder, session } = thread;
  const { settings, project } = await engine.call(folder, 'pulse', {});
  const limit = Math.min(100, settings.maxResults + thread.turns.length);
  const query = clipToTokens(request.prompt, 2000);
  const { results, notices } = await engine.call(folder, 'recall', { query, limit }, { author: 'agent', session });
  const found = results
    .filter((memory) => memory.kind !== 'turn' || memory.session !== session)
    .slice(0, settings.maxResults);
  const { text, cards } = renderForModel(found, settings.tokenBudget);
  for (const notice of notices) note(stream, notice);
  if (cards.length > 0) showMemories(exchange, found.slice(0, cards.length), project?.root);
  else note(stream, 'Nothing in memory is about this.');
  return text || 'No memory is about this.';
}

async function attachments({ references }: vscode.ChatRequest): Promise<string[]> {
  const texts = references.map(async ({ value }) => {
    const { uri, range } = value instanceof vscode.Location ? value : { uri: value, range: undefined };
    if (!(uri instanceof vscode.Uri)) return [];
    // A folder or an image is no text.
    const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
    return document
      ? [
          `Attached ${vscode.workspace.asRelativePath(uri)}:\n${clipToTokens(document.getText(range), ATTACHMENT_TOKENS)}`,
        ]
      : [];
  });
  return (await Promise.all(texts)).flat();
}

function latestWithin(turns: SpokenTurn[], tokens: number): SpokenTurn[] {
  const overflow = turns.findLastIndex(({ text }) => (tokens -= estimateTokens(text)) < 0);
  return turns.slice(overflow + 1);
}

async function linkMemoryFiles(
  { engine }: Tacit,
  { stream, thread: { folder } }: Exchange,
  reply: string,
): Promise<void> {
  if (!reply.includes('/memories/')) return;
  const { files } = await engine.call(folder, 'listFiles', {});
  for (const { path } of files.filter((file) => reply.includes(file.path))) {
    stream.markdown('\n\n');
    stream.anchor(memoryFileUri(folder, path), path);
  }
}

export async function answer(tacit: Tacit, exchange: Exchange): Promise<SpokenTurn[]> {
  const { request, stream, token, thread } = exchange;
  let memoryWorks = true;
  const memories = await recall(tacit, exchange).catch((error: unknown) => {
    memoryWorks = false;
    note(stream, `Answering without memory. ${explain(error)}`);
    return 'Memory could not be searched.';
  });
  const earlier = latestWithin(thread.turns, request.model.maxInputTokens / 2);
  const messages = [
    Message.User(INSTRUCTIONS),
    ...earlier.map(({ speaker, text }) => (speaker === 'user' ? Message.User(text) : Message.Assistant(text))),
    ...[...(await attachments(request)), memories, request.prompt].map((text) => Message.User(text)),
  ];
  let reply = '';
  for await (const part of (await request.model.sendRequest(messages, {}, token)).text) {
    reply += part;
    stream.markdown(part);
  }
  try {
    if (memoryWorks) await linkMemoryFiles(tacit, exchange, reply);
    const said = { session: thread.session, question: request.prompt, answer: reply };
    if (memoryWorks && tacit.connection.agreed) await tacit.engine.call(thread.folder, 'saveExchange', said);
  } catch (error) {
    stream.markdown('\n\n');
    note(stream, `This exchange was not saved. ${explain(error)}`);
  }
  return [
    { speaker: 'user', text: request.prompt },
    { speaker: 'assistant', text: reply },
  ];
}
