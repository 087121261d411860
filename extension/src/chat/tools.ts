import * as vscode from 'vscode';
import { codeOf, explain, TacitError } from '../../../src/core/errors.js';
import { preview } from '../../../src/core/render/text.js';
import type { Reply } from '../../../src/surfaces/tools/tool.js';
import type { Folder } from '../engine.js';
import { markdownText } from '../escape.js';
import { folderForModel } from '../folders.js';
import type { Tacit } from '../tacit.js';
import { memoryFileUri } from '../views/memory-files.js';

type Input = Record<string, unknown>;

interface Manifest {
  contributes: { languageModelTools: { name: string; displayName: string }[] };
}

const asText = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

/**
 * The chat that a call comes from, by the id that its hooks get. The token is opaque by contract, so if it stops
 * looking like this, a model is asked to pass `session` instead.
 */
function sessionOf(token: unknown): string | undefined {
  const { sessionId, sessionResource: uri } = (token ?? {}) as { sessionId?: string; sessionResource?: vscode.Uri };
  const name = uri?.path.slice(1);
  return asText(uri?.authority === 'local' && name ? Buffer.from(name, 'base64url').toString() : (name ?? sessionId));
}

/** The editor writes this channel to a plain file, so it gets ids and counts, and never a query or a memory. */
function outcomeOf({ data }: Reply): string {
  const results = data?.results as { id: string }[] | undefined;
  if (results) return `${results.length} found ${results.map(({ id }) => id).join(' ')}`.trim();
  return [data?.outcome ?? 'done', data?.id].filter((part) => typeof part === 'string').join(' ');
}

/** A chat only follows links of a few schemes, the editor's own among them. */
function linkHint({ context }: Tacit, folder: Folder, input: Input, session?: string): string {
  const path = asText(input.new_path) ?? asText(input.path);
  if (!path?.startsWith('/memories/') || !/\.\w+$/.test(path) || input.command === 'delete') return '';
  const link = memoryFileUri(folder, path, session).with({
    scheme: vscode.env.uriScheme,
    authority: context.extension.id,
  });
  return `\nWhen you mention this file to the user, link to ${link.toString()}`;
}

function toolFor(tacit: Tacit, tool: string, displayName: string): vscode.LanguageModelTool<Input> {
  const { engine, connection, activity, monitor } = tacit;
  return {
    prepareInvocation({ input }) {
      const subject = [input.query, input.text, input.path, input.title].map(asText).find(Boolean);
      const message = subject ? `${displayName}: ${markdownText(preview(subject, 60))}` : displayName;
      return { invocationMessage: new vscode.MarkdownString(message) };
    },

    async invoke({ input: { folder: folderName, session: named, ...input }, toolInvocationToken }) {
      const started = Date.now();
      try {
        if (!connection.agreed || !vscode.workspace.isTrusted)
          throw new TacitError('not_permitted', 'The user has not set Tacit up for this workspace.');
        const folder = folderForModel(folderName);
        const session = sessionOf(toolInvocationToken) ?? asText(named);
        const reply = await engine.call(folder, 'useTool', { tool, input }, { author: 'agent', session });
        activity.info(`${tool}: ${outcomeOf(reply)} (${Date.now() - started} ms)`);
        void monitor.refresh();
        return new vscode.LanguageModelToolResult([
          new vscode.LanguageModelTextPart(reply.text + linkHint(tacit, folder, input, session)),
          ...(reply.data ? [vscode.LanguageModelDataPart.json(reply.data)] : []),
        ]);
      } catch (error) {
        activity.warn(`${tool}: failed with ${codeOf(error) ?? 'internal'} (${Date.now() - started} ms)`);
        throw new Error(explain(error), { cause: error });
      }
    },
  };
}

export const registerTools = (tacit: Tacit): vscode.Disposable[] =>
  (tacit.context.extension.packageJSON as Manifest).contributes.languageModelTools.map(({ name, displayName }) =>
    vscode.lm.registerTool(name, toolFor(tacit, name.replace('tacit_', ''), displayName)),
  );
