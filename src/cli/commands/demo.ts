import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { constants, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { packageFile } from "../../files/package-files.ts";
import { UsageError } from "../../model/usage-error.ts";
import { runProgram } from "../../process/run-program.ts";
import { environment } from "../parse/environment.ts";
import { type RunFlags, runCommand } from "./run.ts";

/** Runs the plan in templates/demo/ on a scratch copy of that folder, in which an earlier release is still running. */
export async function demoCommand(options: RunFlags): Promise<number> {
  const dir = mkdtempSync(join(tmpdir(), "rerack-demo-"));
  removeOnExit(dir);
  cpSync(packageFile("templates/demo"), dir, { recursive: true });
  const endServices = await holdServices(dir);
  try {
    const port = await startEarlierRelease(dir);
    writeFileSync(join(dir, "site.json"), JSON.stringify({ node: process.execPath, service_port: port }));
    process.stderr.write(
      `Demo: an earlier release of a small web service is running on 127.0.0.1:${port}.\n` +
        `rerack now deploys the next one, with the plan and playbooks in ${packageFile("templates/demo")}.\n\n`,
    );
    return await runCommand(join(dir, "rerack.yaml"), { ...options, yes: true });
  } finally {
    await endServices();
  }
}

function removeOnExit(dir: string): void {
  process.once("exit", () => rmSync(dir, { recursive: true, force: true }));
  // Until the engine listens for these, they would end the process with no exit event.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(128 + constants.signals[signal]));
  }
}

/** Each of the demo's services connects to this socket, and exits when its connection ends. */
async function holdServices(dir: string): Promise<() => Promise<void>> {
  const lifelines: Socket[] = [];
  const server = createServer((socket) => lifelines.push(socket.on("error", () => {}).resume()));
  await once(server.listen(`\0${basename(dir)}`), "listening");
  return async () => {
    for (const socket of lifelines) socket.end();
    await once(server.close(), "close");
  };
}

async function startEarlierRelease(dir: string): Promise<number> {
  const { exitCode, stdout, stderr } = await runProgram([process.execPath, join(dir, "service.mjs"), "1", "0"], {
    env: { ...environment(), RERACK_AS_NODE: "1" },
  });
  if (exitCode !== 0) throw new UsageError(`The demo must listen on 127.0.0.1, and cannot: ${stderr.trim()}`);
  return Number.parseInt(stdout, 10);
}
