// What rerack keeps in a folder takes after that folder. In a setgid folder that its group may write to, the group gets
// a share. And what root makes in a user's folder is that user's, who could otherwise never change it again.
import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  mkdirSync,
  openSync,
  type Stats,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../model/errors.ts";

const PRIVATE = 0o600;
const SHARED = 0o2020;
const { O_APPEND, O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_WRONLY } = constants;

export function ownUid(): number {
  return process.geteuid?.() ?? 0;
}

export function isShared(dir: string): boolean {
  return (statSync(dir).mode & SHARED) === SHARED;
}

/** Whether this user may look into all of it, and change it. */
export function isOwn(path: string): boolean {
  return ownUid() === 0 || isMine(path);
}

/** For root too, only what root has made. */
export function isMine(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.uid === ownUid();
}

/** Makes a folder, with those above it, for all who use the folder that it is in. */
export function makeCommonFolder(dir: string): void {
  if (existsSync(dir)) return;
  makeCommonFolder(dirname(dir));
  try {
    mkdirSync(dir, { mode: 0o700 });
  } catch (error) {
    if (codeOf(error) === "EEXIST") return;
    throw error;
  }
  const descriptor = openSync(dir, O_DIRECTORY | O_NOFOLLOW);
  try {
    takeAfter(statSync(dirname(dir)), descriptor, 0o2770);
  } finally {
    closeSync(descriptor);
  }
}

/** Adds to a file that all who use its folder may read and add to. */
export function appendCommonFile(file: string, text: string): void {
  makeCommonFolder(dirname(file));
  const descriptor = openSync(file, O_WRONLY | O_APPEND | O_CREAT, 0o600);
  try {
    const { uid, size } = fstatSync(descriptor);
    if (uid === ownUid() && size === 0) takeAfter(statSync(dirname(file)), descriptor, 0o660);
    writeSync(descriptor, text);
  } finally {
    closeSync(descriptor);
  }
}

/** The mode of a file in `dir` that holds no secret, and that only its writer changes. */
export function readableMode(dir: string): number {
  const { mode, uid } = statSync(dir);
  return mode & 0o040 || uid !== ownUid() ? 0o644 : PRIVATE;
}

/** The path of a folder in `dir` for what one user cannot share with another, such as keys and programs. */
export function privateFolder(dir: string, name: string): string {
  const owner = (statSync(join(dir, name), { throwIfNoEntry: false }) ?? statSync(dir, { throwIfNoEntry: false }))?.uid;
  return join(dir, owner === undefined || owner === ownUid() ? name : `${name}-${ownUid()}`);
}

function takeAfter({ mode, uid, gid }: Stats, descriptor: number, sharedMode: number): void {
  if ((mode & SHARED) === SHARED) fchmodSync(descriptor, sharedMode);
  else if (ownUid() === 0 && uid !== 0) fchownSync(descriptor, uid, gid);
}
