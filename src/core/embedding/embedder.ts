/** Turns texts into vectors of unit length. */
export interface Embedder {
  /** Names the vector space. Vectors with different ids are never compared. */
  readonly id: string;
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}
