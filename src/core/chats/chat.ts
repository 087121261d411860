/** What every client's hooks and transcripts are translated to. */

/** Something that the user or the assistant said: no tool output, reasoning or client boilerplate. */
export interface ChatMessage {
  /** The same each time the row is read: the client's id for it, or its byte offset. */
  id: string;
  role: 'user' | 'assistant';
  /** Empty for a row that only names files. Tacit's own injected blocks may be left in: capture removes them. */
  text: string;
  /** An ISO time. */
  time?: string;
  /** Files that the assistant read or edited, absolute or relative to the working folder. */
  files?: string[];
}

export interface TranscriptPart {
  messages: ChatMessage[];
  /** Where the next read starts: just past the last complete row. */
  offset: number;
}

export interface Conversation {
  /** The client that is really running, such as `claude`. */
  client: string;
  /** The client's id for the conversation. */
  session: string;
}

export interface Transcript extends Conversation {
  /** Reads what was added since `offset`, which is 0 at first. Starts over if the file has become shorter than that. */
  read(offset: number): TranscriptPart | Promise<TranscriptPart>;
}

export interface StartEvent extends Conversation {
  /** After `compact` and `clear` the model no longer holds what was injected before. */
  source: 'startup' | 'resume' | 'compact' | 'clear';
}

export interface PromptEvent extends Conversation {
  prompt: string;
}

export interface FileEvent extends Conversation {
  /** Absolute or relative to the working folder. */
  files: string[];
}

export interface StopEvent extends Transcript {
  /** The conversation is over, not just the turn. */
  ended?: boolean;
}

export interface Injection {
  /** For the model; empty when there is nothing to say. Always under 9,000 bytes, which every client takes whole. */
  text: string;
  /** One line for the user on what was recalled. */
  notice?: string;
}
