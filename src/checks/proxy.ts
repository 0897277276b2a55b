import { openTunnel, ProxyError, type Target } from "../http/proxy.ts";
import { messageOf } from "../model/errors.ts";

/** Asks the proxy for a tunnel to the target, and hangs up. Gives undefined where that works. */
export async function probeProxy(
  proxy: URL,
  target: Target,
  options: { ca?: string[]; signal: AbortSignal },
): Promise<ProxyError | undefined> {
  try {
    (await openTunnel(proxy, target, options)).destroy();
    return undefined;
  } catch (error) {
    return error instanceof ProxyError ? error : new ProxyError("unreachable", messageOf(error));
  }
}
