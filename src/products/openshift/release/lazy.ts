import type { Releases } from "../../../model/release.ts";
import { settingsOf } from "../settings.ts";

const load = async (): Promise<Omit<Releases, "nameIn">> => (await import("./releases.ts")).openshiftReleases;

/** Most commands need no release, and do not load this code. */
export const releases: Releases = {
  nameIn: (plan) => settingsOf(plan).release,
  resolve: async (...args) => (await load()).resolve(...args),
  identify: async (...args) => (await load()).identify(...args),
  provide: async (...args) => (await load()).provide(...args),
  list: async (...args) => (await load()).list(...args),
  changes: async (...args) => (await load()).changes(...args),
};
