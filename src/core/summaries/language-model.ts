export interface CompletionRequest {
  instructions: string;
  input: string;
  /** The JSON Schema of the reply, for models that can be held to one. The instructions describe it too. */
  schema: object;
  signal: AbortSignal;
}

/** A chat model that writes summaries: a hosted one, a local one, or the editor's. */
export interface LanguageModel {
  readonly name: string;
  /** How many characters of conversation fit in one request, if that is less than usual. */
  readonly inputLimit?: number;
  /** The text of the reply. */
  complete(request: CompletionRequest): Promise<string>;
}
