// What the command line's flags say, under the flags' names. Run folders store these for `resume`.

export interface CheckOptions {
  release?: string;
  without?: string[];
  offline?: boolean;
  skipCheck?: string[];
  set?: Record<string, string>;
}

/** Of every workflow that runs steps. */
export interface RunOptions extends CheckOptions {
  out?: string;
  checks?: boolean;
  earlyStop?: boolean;
  signatures?: string[];
  attempts?: number;
  repeats?: number;
  wait?: boolean;
  holdOnFailure?: number;
}

export interface CaptureOptions {
  host?: string[];
  sshUser?: string;
  sshKey?: string;
  gatherBootstrap?: boolean;
  mustGather?: boolean;
}

export interface WrapperOptions extends RunOptions, CaptureOptions {
  extend?: boolean;
  timeout?: number;
  reinstalls?: string[];
}
