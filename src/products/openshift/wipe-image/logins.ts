import { existsSync, readFileSync } from "node:fs";
import type { Lab } from "../../../model/lab.ts";
import type { Host } from "../../../model/plan.ts";
import { runProgram } from "../../../process/run-program.ts";
import { resolveEndpoint } from "../../../ssh/endpoint.ts";

const ASK_SECONDS = 10;

/** Who rerack is on these hosts, and the public halves of all keys that it offers them. */
export async function loginsOf(hosts: Host[], { env }: Lab): Promise<{ users: string[]; keys: string[] }> {
  const endpoints = await Promise.all(
    hosts.map(({ name, address, ssh }) => resolveEndpoint(address ?? name, ssh, env)),
  );
  const ask = async (...command: string[]): Promise<string> =>
    (await runProgram(command, { env, timeoutSeconds: ASK_SECONDS })).stdout;
  const files = [...new Set(endpoints.flatMap(({ keyFiles }) => keyFiles))];
  const texts = await Promise.all([
    ...files.map((file) =>
      existsSync(`${file}.pub`) ? readFileSync(`${file}.pub`, "utf8") : ask("ssh-keygen", "-y", "-P", "", "-f", file),
    ),
    endpoints.some(({ agent }) => agent) ? ask("ssh-add", "-L") : "",
  ]);
  const keys = texts.flatMap((text) => text.match(/\b(?:ssh|ecdsa|sk)-\S+ AAAA[\w+/]+=*/g) ?? []);
  const inOrder = (list: string[]): string[] => [...new Set(list)].sort();
  return { users: inOrder(endpoints.map(({ user }) => user)), keys: inOrder(keys) };
}
