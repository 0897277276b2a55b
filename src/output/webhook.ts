import { httpRequest } from "../http/client.ts";
import { ProxyError } from "../http/proxy.ts";
import type { Route } from "../http/route.ts";
import { parseUrl } from "../http/urls.ts";
import { codeOf } from "../model/errors.ts";
import { sleep, withDeadline } from "../process/timers.ts";

const TRIES = 3;

interface Refusal {
  problem: string;
  /** Set where another try may work. */
  retryAfterSeconds?: number;
}

/** Posts a Slack-compatible message. Gives what went wrong, never quoting the URL: it is the credential. */
export async function postToWebhook(
  address: string,
  text: string,
  seconds: number,
  env: Route["env"],
): Promise<string | undefined> {
  const url = parseUrl(address);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return "is not an http or https URL";
  const body = JSON.stringify({ text: asChatText(text), mrkdwn: false, unfurl_links: false, unfurl_media: false });
  let refusal: Refusal | undefined;
  try {
    await withDeadline(seconds, async (signal) => {
      for (let tries = 1; ; tries++) {
        const answer = await post(url, body, env, signal);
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

async function post(url: URL, body: string, env: Route["env"], signal: AbortSignal): Promise<Refusal | undefined> {
  const headers = { "content-type": "application/json" };
  try {
    const response = await httpRequest(url, { method: "POST", headers, body, signal }, { env });
    response.body.destroy();
    return judge(response.status, response.headers["retry-after"]);
  } catch (error) {
    const reason = error instanceof ProxyError ? error.message : (codeOf(error) ?? "invalid request");
    return { problem: `could not be reached (${reason})`, retryAfterSeconds: 1 };
  }
}

function judge(status: number, retryAfter: string | undefined): Refusal | undefined {
  if (status >= 200 && status < 300) return undefined;
  const problem = `answered with HTTP status ${status}`;
  return status === 429 || status >= 500 ? { problem, retryAfterSeconds: Number(retryAfter) || 1 } : { problem };
}
