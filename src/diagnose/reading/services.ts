// What the services on a host logged, with the course that each error took. ranking/uncleared.ts judges that.
import type { Signature } from "../matching/signature.ts";
import { type LogRecord, timeOf } from "../records/record.ts";
import { addHit, type Hit, type Tallies, type Tally } from "./hits.ts";
import { type Recurrence, recurring, shift } from "./recurrence.ts";
import { isProgramOf, type StopNews, USERS_MANAGER, unitNewsOf } from "./units.ts";

export interface Death {
  unit: string;
  description?: string;
  /** `down`: nothing has started it again. `succeeded`: it did its job later, or it had been told to stop. */
  state: "down" | "restarted" | "succeeded";
  times?: Recurrence;
  line: number;
}

export interface Course {
  times?: Recurrence;
  /** The unit that failed right after it. */
  death?: Death;
  program?: string;
  /** systemd started something after it. */
  wasOvertaken?: boolean;
  /** The log is that of a whole host, so its last error is no program's last word. */
  isAmongMany?: boolean;
}

/** A time this much earlier than those before it is that of another clock. */
const CLOCK_SET_BACK = 3600;
/** A unit's last words come within these seconds of its end: from the program that it is named for, or from one that it ran. */
const LAST_WORDS = { own: 15, other: 2 };
/** These log errors all the time, so in a whole journal some precede any unit's end. */
const RUNS_BY_ITSELF =
  /^(?:kube|hyperkube|kernel|crio|containerd|dockerd|NetworkManager|audit|sshd|ntpd|chronyd|dbus|rsyslogd|ovs-vswitchd)/;
const MANY_PROGRAMS = 3;
const MAX_HOSTS = 500;
const MAX_UNITS = 500;
const MAX_PROGRAMS = 100;

interface HostServices {
  /** By program, and those of systemd by the unit that they are about. */
  tallies: Map<string, Tallies>;
  deaths: Map<string, Death>;
  lastDeath?: Death;
  /** `journalctl --reverse` shows an error after the line that cleared it. */
  clearedAt: Map<Signature, number | undefined>;
  lastStartLine: number;
  lastStopLine?: number;
  lastTime?: number;
  /** The units that were told to stop, by description, each with the line. */
  stopping: Map<string, number>;
  /** Some of those that logged a match, and some of the units that were started. */
  programs: Set<string>;
  started: Set<string>;
}

export class Services {
  readonly #hosts = new Map<string, HostServices>();

  /** For a line of systemd's own, before its matches are added. Gives the failed unit that it is about. */
  follow(record: LogRecord): Death | undefined {
    const news = unitNewsOf(record.body);
    if (!news || USERS_MANAGER.test(record.text)) return undefined;
    const host = this.#of(record);
    const time = this.#timeOn(host, record);
    if (news.kind === "died") return die(host, news.unit, record.line, time);
    if (news.kind === "stopping" || news.kind === "stopped") return stop(host, news, record);
    if (news.kind === "not-started") {
      const death = host.deaths.get(news.unit ?? "") ?? host.lastDeath;
      if (death) death.description = news.description;
      return death;
    }
    if (news.kind === "started" && host.started.size < MANY_PROGRAMS) host.started.add(news.description);
    if (news.kind !== "restarts") host.lastStartLine = record.line;
    const isIt = (death: Death): boolean => "description" in news && isDescribed(death, news.description);
    const death = news.unit ? host.deaths.get(news.unit) : [...host.deaths.values()].find(isIt);
    const isDone = news.kind === "succeeded" || record.body.startsWith("Finished");
    if (death) death.state = isDone ? "succeeded" : "restarted";
    return death;
  }

  add(record: LogRecord, signature: Signature, hit: Hit, death: Death | undefined): void {
    const host = this.#of(record);
    const { tallies, programs, clearedAt } = host;
    const time = this.#timeOn(host, record);
    if (isShortlyBefore(time, clearedAt.get(signature))) return;
    if (record.unit && record.unit !== "systemd" && programs.size < MANY_PROGRAMS) programs.add(record.unit);
    const speaker = death?.unit ?? record.unit ?? "";
    const key = death || tallies.has(speaker) || tallies.size < MAX_PROGRAMS ? speaker : "";
    const own: Tallies = tallies.get(key) ?? new Map();
    tallies.set(key, own);
    const tally = addHit(own, signature, hit);
    tally.host = record.host;
    tally.course ??= {};
    const { course } = tally;
    course.times = recurring(course.times, time);
    course.program = record.unit;
    course.death = death ?? (course.death?.state === "succeeded" ? undefined : course.death);
  }

  /** Without a host, a line clears that signature on all of them. */
  clear(signature: Signature, record: LogRecord): void {
    for (const { tallies, clearedAt } of record.host ? [this.#of(record)] : this.#hosts.values()) {
      for (const own of tallies.values()) own.delete(signature);
      clearedAt.set(signature, record.host ? timeIn(record) : undefined);
    }
  }

  tallies(): Tally[] {
    return [...this.#hosts.values()].flatMap(({ tallies, lastStartLine, programs, started }) =>
      allOf(tallies).map((tally) => {
        const wasOvertaken = lastStartLine > (tally.hits.at(-1)?.line ?? 0);
        const isAmongMany = programs.size === MANY_PROGRAMS || started.size === MANY_PROGRAMS;
        return { ...tally, course: { ...tally.course, wasOvertaken, isAmongMany } };
      }),
    );
  }

  /** Where the clock was set back, or a new year began, what came before moves along with it. */
  #timeOn(host: HostServices, record: LogRecord): number | undefined {
    const time = timeIn(record);
    if (time === undefined) return undefined;
    const step = time - (host.lastTime ?? time);
    host.lastTime = time;
    if (step > -CLOCK_SET_BACK) return time;
    // Early in its boot, a host has no name yet.
    const unnamed = [this.#hosts.get("localhost"), this.#hosts.get("localhost.localdomain")];
    for (const { tallies, deaths } of new Set([host, ...unnamed.flatMap((one) => one ?? [])]))
      for (const one of [...allOf(tallies).map(({ course }) => course), ...deaths.values()])
        if (one?.times && one.times.last > time) shift(one.times, step);
    return time;
  }

  #of({ host = "" }: LogRecord): HostServices {
    const name = this.#hosts.size < MAX_HOSTS || this.#hosts.has(host) ? host : "";
    const known = this.#hosts.get(name);
    if (known) return known;
    const services: HostServices = {
      tallies: new Map(),
      deaths: new Map(),
      clearedAt: new Map(),
      lastStartLine: 0,
      stopping: new Map(),
      programs: new Set(),
      started: new Set(),
    };
    this.#hosts.set(name, services);
    return services;
  }
}

/** Older versions give a unit's description only where it failed to start. Most descriptions hold the unit's name. */
function isDescribed({ unit, description }: Death, words: string): boolean {
  return description
    ? description === words
    : words
        .toLowerCase()
        .split(" ")
        .includes(unit.replace(/\.\w+$/, ""));
}

function allOf(tallies: HostServices["tallies"]): Tally[] {
  return [...tallies.values()].flatMap((own) => [...own.values()]);
}

/** Many programs exit with an error when they are told to stop. */
function stop(host: HostServices, news: StopNews, record: LogRecord): undefined {
  const { stopping, deaths, lastDeath } = host;
  const toldAt = stopping.get(news.description);
  stopping.delete(news.description);
  if (news.kind === "stopping" && stopping.size < MAX_UNITS) stopping.set(news.description, record.line);
  const death = news.unit ? deaths.get(news.unit) : lastDeath;
  if (news.kind === "stopping" || !toldAt) return;
  if (death && death.line > toldAt) death.state = "succeeded";
  else if (!news.unit) host.lastStopLine = record.line;
}

function die(host: HostServices, unit: string, line: number, time: number | undefined): Death {
  const death: Death = host.deaths.get(unit) ?? { unit, state: "down", line: 0 };
  death.line = line;
  if (host.deaths.size < MAX_UNITS) host.deaths.set(unit, death);
  // Older versions say that a unit has stopped, and only then in two lines that it failed.
  death.state = line - (host.lastStopLine ?? -2) <= 2 ? "succeeded" : "down";
  death.times = recurring(death.times, time);
  host.lastDeath = death;
  for (const { course } of allOf(host.tallies)) {
    if (course && course.death?.state !== "down" && isLastWordOf(unit, course, time)) course.death = death;
  }
  return death;
}

function isLastWordOf(unit: string, { program = "", times }: Course, time: number | undefined): boolean {
  if (time === undefined || !times) return false;
  const seconds = Math.abs(time - times.last);
  // What systemd says of a unit comes with that unit.
  if (program === "systemd") return false;
  if (isProgramOf(unit, program)) return seconds <= LAST_WORDS.own;
  return seconds <= LAST_WORDS.other && !RUNS_BY_ITSELF.test(program);
}

function timeIn({ stamp }: LogRecord): number | undefined {
  return stamp === undefined ? undefined : timeOf(stamp);
}

function isShortlyBefore(time: number | undefined, other: number | undefined): boolean {
  return time !== undefined && other !== undefined && time < other && time > other - CLOCK_SET_BACK;
}
