import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { dirname, join, resolve } from "node:path";
import type { SecureContext } from "node:tls";
import { privateFolder } from "../../files/sharing.ts";
import { lastLine } from "../../formats/last-line.ts";
import { fileNameOf } from "../../formats/text.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import { runProgram } from "../../process/run-program.ts";
import { HardwareError } from "../failure.ts";
import { settingsOf } from "../settings.ts";

const OPENSSL_SECONDS = 60;
const SELF_SIGN = "req -x509 -newkey rsa:2048 -nodes -days 3650 -keyout - -subj /CN=rerack".split(" ");
const GIVE_ONE = "Set hardware.certificate to one PEM file that holds a certificate and its unencrypted key.";

/** The plan's own, or else a self-signed one. That is kept, so that a BMC which verifies needs to be given it only once. */
export function certificateFor(address: string, lab: Lab): Promise<SecureContext> {
  return lab.oncePerRun(`hardware:certificate:${address}`, async () => {
    const own = await planCertificate(lab);
    if (own) return own;
    const file = join(privateFolder(lab.home, "certificates"), `${fileNameOf(address)}.pem`);
    if (!existsSync(file)) keep(file, await selfSign(address, lab));
    return load(file, "the certificate", "Delete the file, and rerack makes a new one.");
  });
}

export async function planCertificate({ plan }: Lab): Promise<SecureContext | undefined> {
  const { certificate } = settingsOf(plan);
  return certificate === undefined ? undefined : load(resolve(plan.dir, certificate), "hardware.certificate", GIVE_ONE);
}

async function load(file: string, title: string, fix: string): Promise<SecureContext> {
  const { createSecureContext } = await import("node:tls");
  try {
    const pem = readFileSync(file);
    return createSecureContext({ cert: pem, key: pem });
  } catch (error) {
    throw new HardwareError(
      "cannot-serve",
      `${title} ${file} cannot be used (${codeOf(error) ?? messageOf(error)})`,
      fix,
    );
  }
}

async function selfSign(address: string, lab: Lab): Promise<string> {
  const openssl = lab.findTool("openssl");
  const name = ["-addext", `subjectAltName=${isIP(address) ? "IP" : "DNS"}:${address}`];
  const options = { env: lab.env, timeoutSeconds: OPENSSL_SECONDS };
  const result = openssl === undefined ? undefined : await runProgram([openssl, ...SELF_SIGN, ...name], options);
  if (result?.exitCode === 0) return result.stdout;
  const message = `its BMC needs HTTPS, and openssl made no certificate (${result ? lastLine(result.stderr) : "not installed"})`;
  throw new HardwareError("cannot-serve", message, `Install openssl. Or: ${GIVE_ONE}`);
}

/** The file appears whole, and of two runs that make it at once the first wins. */
function keep(file: string, pem: string): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, pem, { mode: 0o600 });
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw new HardwareError("cannot-serve", `cannot write ${file} (${codeOf(error)})`, GIVE_ONE);
  } finally {
    rmSync(draft, { force: true });
  }
}
