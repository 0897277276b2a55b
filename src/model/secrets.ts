/** Masks a byte stream. Whole lines come out at once; only what could be the start of a secret is held back. */
export interface Masker {
  push(chunk: Buffer): Buffer;
  flush(): Buffer;
}

/** The secret values known so far, and the shapes that give others away. */
export interface Secrets {
  add(values: Iterable<string>): void;
  /** It only grows. */
  readonly values: ReadonlySet<string>;
  redact(text: string): string;
  /** `keepsLines`: the line breaks within a secret stay, so that every line keeps its number. */
  createMasker(options?: { keepsLines?: boolean }): Masker;
}
