/** Wrong usage or unreadable input: exit 2. The message names the cause and the fix, and quotes no secret. */
export class UsageError extends Error {}

/** Nothing is wrong with the command, but it may not go on now, and has changed nothing: exit 78. */
export class Refusal extends Error {}
