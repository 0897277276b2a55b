import type { IncomingMessage, RequestOptions } from "node:http";
import type { Socket } from "node:net";
import { openTunnel, ProxyError, proxyFromEnvironment } from "../http/proxy.ts";
import { hostOf, parseUrl } from "../http/urls.ts";
import { codeOf } from "../model/errors.ts";
import { sleep, withDeadline } from "../process/timers.ts";

const TRIES = 3;

interface Refusal {
  problem: string;
  /** Set where another try may work. */
  retryAfterSeconds?: number;
}

/** Posts a Slack-compatible message. Gives what went wrong, never quoting the URL: it is the credential. */
export async function postToWebhook(address: string, text: string, seconds: number): Promise<string | undefined> {
  const url = parseUrl(address);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return "is not an http or https URL";
  const body = JSON.stringify({ text: asChatText(text), mrkdwn: false, unfurl_links: false, unfurl_media: false });
  let refusal: Refusal | undefined;
  try {
    await withDeadline(seconds, async (signal) => {
      for (let tries = 1; ; tries++) {
        const answer = await post(url, body, signal);
        if (signal.aborted) return;
        refusal = answer;
        if (refusal?.retryAfterSeconds === undefined || tries === TRIES) return;
        await sleep(refusal.retryAfterSeconds, signal);
      }
    });
  } catch {
    return refusal?.problem ?? `gave no answer within ${seconds}s`;
  }
  return refusal?.problem;
}

/** Slack reads mentions and links from `<...>`, and Mattermost from a bare `@name`. A log must do neither. */
function asChatText(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/(?<![a-z\d])@(?=\w)/gi, "@\u200b");
}

async function post(url: URL, body: string, signal: AbortSignal): Promise<Refusal | undefined> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const headers = { host: url.host, "content-type": "application/json", "content-length": Buffer.byteLength(body) };
  try {
    const route = await routeTo(url, signal);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method: "POST", headers, signal, ...route }, resolve)
        .on("error", reject)
        .end(body);
    });
    response.destroy();
    return judge(response.statusCode ?? 0, response.headers["retry-after"]);
  } catch (error) {
    const reason = error instanceof ProxyError ? error.message : (codeOf(error) ?? "invalid request");
    return { problem: `could not be reached (${reason})`, retryAfterSeconds: 1 };
  }
}

/** TLS is left to Node, so that the authorities which this machine trusts count behind a proxy too. */
async function routeTo(url: URL, signal: AbortSignal): Promise<RequestOptions & { socket?: Socket }> {
  const proxy = proxyFromEnvironment(url, process.env);
  if (!proxy) return { agent: false };
  const isSecure = url.protocol === "https:";
  const socket = await openTunnel(
    proxy,
    { host: hostOf(url), port: Number(url.port || (isSecure ? 443 : 80)) },
    { signal },
  );
  return isSecure ? { agent: false, socket } : { createConnection: () => socket };
}

function judge(status: number, retryAfter: string | undefined): Refusal | undefined {
  if (status >= 200 && status < 300) return undefined;
  const problem = `answered with HTTP status ${status}`;
  return status === 429 || status >= 500 ? { problem, retryAfterSeconds: Number(retryAfter) || 1 } : { problem };
}
