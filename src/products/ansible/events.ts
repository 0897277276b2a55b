// The lines that plugins/callback/rerack_events.py writes.
import * as z from "zod";

const details = z.record(z.string(), z.unknown());
const onHost = { host: z.string(), id: z.string() };
const count = z.number().default(0);
const hostRecap = z.object({
  host: z.string(),
  ok: count,
  changed: count,
  unreachable: count,
  failures: count,
  skipped: count,
  rescued: count,
  ignored: count,
});

const schema = z.intersection(
  z.object({ at: z.number() }),
  z.discriminatedUnion("event", [
    z.object({ event: z.literal("playbook"), plays: z.number().optional() }),
    z.object({ event: z.literal("described") }),
    z.object({ event: z.literal("aborted") }),
    z.object({ event: z.literal("show"), ...onHost, text: z.string() }),
    z.object({ event: z.literal("login"), host: z.string(), kind: z.enum(["ssh", "sudo"]), accepted: z.boolean() }),
    z.object({
      event: z.literal("play"),
      name: z.string(),
      pattern: z.string(),
      hosts: z.number(),
      number: z.number().optional(),
    }),
    z.object({ event: z.literal("no-hosts") }),
    z.object({ event: z.literal("hangup") }),
    z.object({
      event: z.literal("task"),
      id: z.string(),
      name: z.string(),
      gathering: z.boolean(),
      /** Not among the play's listed tasks. */
      uncounted: z.boolean().optional(),
      /** Of a handler: the names by which it can be notified. */
      answers: z.array(z.string()).optional(),
    }),
    z.object({ event: z.literal("start"), ...onHost }),
    z.object({ event: z.literal("item"), ...onHost }),
    z.object({
      event: z.literal("retry"),
      ...onHost,
      number: z.number(),
      limit: z.number(),
      details: details.default({}),
      /** The playbook goes on if the task fails. */
      forgiven: z.boolean().default(false),
    }),
    z.object({
      event: z.literal("result"),
      ...onHost,
      status: z.enum(["ok", "changed", "skipped", "ignored", "rescued", "failed", "unreachable"]),
      notify: z.array(z.string()).optional(),
      details: details.optional(),
      items: z.array(z.object({ label: z.string(), details })).optional(),
      path: z.string().optional(),
      delegate: z.string().optional(),
    }),
    z.object({
      event: z.literal("prompt"),
      kind: z.enum(["variable", "pause", "timer", "debugger"]),
      name: z.string(),
      terminal: z.boolean(),
    }),
    z.object({
      event: z.literal("phase"),
      key: z.string(),
      title: z.string().optional(),
      status: z.string().optional(),
      playbook: z.string().optional(),
    }),
    z.object({ event: z.literal("stats"), failed: z.array(z.string()), recap: z.array(hostRecap).default([]) }),
  ]),
);

export type PlaybookEvent = z.infer<typeof schema>;
export type EventOf<Name extends PlaybookEvent["event"]> = Extract<PlaybookEvent, { event: Name }>;

/** Undefined for a line that was cut short. */
export function parseEvent(line: string): PlaybookEvent | undefined {
  try {
    return schema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
