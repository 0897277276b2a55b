/** `HOME` in a pod. */
export const POD_HOME = "/home/rerack";

/** A file that a pod gets by reference, as it may hold a secret. */
export interface PodFile {
  /** In the pod. */
  path: string;
  /** On this machine. */
  from: string;
  isProgram: boolean;
}

/** What a pod needs to run a plan. Files keep the paths that they have here, so the plan finds them however it names them. */
export interface PodInputs {
  name: string;
  dir: string;
  planFile: string;
  /** The image has the plan's folder. */
  isInImage: boolean;
  /** The plan and what it includes. */
  planFiles: { path: string; text: string }[];
  files: PodFile[];
  /** Those that the plan takes from the environment. */
  variables: Record<string, string>;
  secretVariables: string[];
}
