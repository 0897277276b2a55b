import { ProxyError, type Target } from "../http/proxy.ts";
import { hostAndPort } from "../http/urls.ts";
import { messageOf } from "../model/errors.ts";

/** Asks the proxy for a tunnel to the target, and hangs up. Gives undefined where that works. */
export async function probeProxy(
  proxy: URL,
  target: Target,
  options: { ca?: string[]; signal: AbortSignal },
): Promise<ProxyError | undefined> {
  const { proxyClient } = await import("../http/dispatcher.ts");
  try {
    const path = hostAndPort(target.host, target.port);
    const { socket } = await proxyClient(proxy, { ca: [], ...options }).connect({ origin: proxy.origin, path });
    socket.destroy();
    return undefined;
  } catch (error) {
    return error instanceof ProxyError ? error : new ProxyError("unreachable", messageOf(error));
  }
}
