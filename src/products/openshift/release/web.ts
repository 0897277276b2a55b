import { basename } from "node:path";
import type { ZodType } from "zod";
import { decodeText } from "../../../formats/decode.ts";
import { formatSize } from "../../../formats/units.ts";
import { httpRequest, readBody } from "../../../http/client.ts";
import { download } from "../../../http/download.ts";
import type { Route } from "../../../http/route.ts";
import { codeOf, messageOf } from "../../../model/errors.ts";
import { ReleaseError, type ReleaseWork } from "../../../model/release.ts";
import { sleep, withDeadline } from "../../../process/timers.ts";
import { pemCertificates } from "../config/cluster.ts";
import type { Target } from "./target.ts";

const ANSWER_SECONDS = 60;
const TRIES = 3;
const MOST_BYTES = 64 * 1024 * 1024;
const FIX = "Check this machine's network and proxy, or name other servers in openshift.releaseSource.";

export type Fetching = ReleaseWork & { target: Target };

/** Undefined where the server has no such thing. */
export async function getText(address: string, work: Fetching): Promise<string | undefined> {
  const url = urlOf(address, work);
  for (let tries = 1; ; tries++) {
    const answer = await withDeadline(
      ANSWER_SECONDS,
      async (signal) => {
        const response = await httpRequest(
          url,
          { headers: { accept: "application/json, */*" }, redirects: 5, signal },
          routeOf(work),
        );
        return { status: response.status, text: decodeText(await readBody(response, MOST_BYTES)) };
      },
      work.signal,
    ).catch((error) => ({ status: 0, text: codeOf(error) ?? messageOf(error) }));
    if (answer.status === 200) return answer.text;
    if (answer.status === 404 || answer.status === 400) return undefined;
    const mayPass = answer.status === 0 || answer.status === 429 || answer.status >= 500;
    if (!mayPass || tries === TRIES || work.signal.aborted)
      throw new ReleaseError(
        `Cannot get ${shown(url)} (${answer.status ? `HTTP status ${answer.status}` : answer.text}). ${FIX}`,
      );
    await sleep(tries / 2, work.signal);
  }
}

export async function getJson<Body>(address: string, schema: ZodType<Body>, work: Fetching): Promise<Body | undefined> {
  const text = await getText(address, work);
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch {
    throw new ReleaseError(`${shown(new URL(address))} did not answer with the JSON of a release service. ${FIX}`);
  }
}

export async function getFile(address: string, sha256: string, file: string, work: Fetching): Promise<void> {
  const url = urlOf(address, work);
  let tenths = -1;
  const onProgress = (bytes: number, total: number | undefined): void => {
    const now = Math.floor((10 * bytes) / (total ?? Number.POSITIVE_INFINITY));
    if (now === tenths) return;
    tenths = now;
    work.onProgress(`Downloading ${basename(url.pathname)}${total ? `: ${now * 10}% of ${formatSize(total)}` : ""}`);
  };
  await download({ url, sha256, file, route: routeOf(work), signal: work.signal, onProgress }).catch((error) => {
    if (codeOf(error) === "ENOSPC") throw error;
    throw new ReleaseError(`Cannot download ${shown(url)}: ${messageOf(error)}. Try again. ${FIX}`);
  });
}

export function requireOnline({ lab }: Fetching): void {
  if (lab.offline)
    throw new ReleaseError("The release is not in the cache, or its name can move, and rerack is offline.");
}

/** Without a login. */
export function shown({ origin, pathname }: URL): string {
  return origin + pathname;
}

function urlOf(address: string, work: Fetching): URL {
  requireOnline(work);
  return new URL(address);
}

function routeOf({ lab, target }: Fetching): Route {
  const ca = pemCertificates(target.install?.get("additionalTrustBundle").text ?? "");
  return { env: lab.env, insecure: target.source.insecure, ca };
}
