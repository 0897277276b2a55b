import { connect, isIP, type Socket } from "node:net";
import { codeOf } from "../model/errors.ts";
import { timerDelay } from "../process/timers.ts";

/** `refused` shows that something holds the address; `silent` covers timeouts and missing routes. */
type PortState = "open" | "refused" | "silent" | "no-name";

export interface Patience {
  seconds: number;
  signal: AbortSignal;
}

/** Connects and hangs up. Never throws. */
export function probePort(host: string, port: number, patience: Patience): Promise<PortState> {
  return settle(connect({ host, port }), "connect", patience);
}

/** Whether a TLS server answers. A load balancer with nothing behind it accepts the connection, but does not. */
export async function speaksTls(host: string, port: number, name: string, patience: Patience): Promise<boolean> {
  const tls = await import("node:tls");
  // Nothing is sent, and any certificate counts.
  const socket = tls.connect({ host, port, servername: isIP(name) ? undefined : name, rejectUnauthorized: false });
  return (await settle(socket, "secureConnect", patience)) === "open";
}

function settle(socket: Socket, success: string, { seconds, signal }: Patience): Promise<PortState> {
  return new Promise((resolve) => {
    const finish = (state: PortState): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      socket.destroy();
      resolve(state);
    };
    const giveUp = (): void => finish("silent");
    const timer = setTimeout(giveUp, timerDelay(seconds));
    signal.addEventListener("abort", giveUp);
    socket.once(success, () => finish("open"));
    socket.on("error", (error) => finish(stateOf(codeOf(error))));
    if (signal.aborted) giveUp();
  });
}

function stateOf(code: string | undefined): PortState {
  if (code === "ECONNREFUSED") return "refused";
  return code === "ENOTFOUND" || code === "EAI_AGAIN" ? "no-name" : "silent";
}
