import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { decodeText } from "../../formats/decode.ts";
import { codeOf } from "../../model/errors.ts";
import type { Bmc } from "../../model/plan.ts";
import { HardwareError } from "../failure.ts";

/** What a BMC's certificate is checked against. With neither field, the CAs that Node trusts. */
export interface Trust {
  ca?: string;
  /** Lower-case hex digits. */
  fingerprint?: string;
  anyCertificate: boolean;
}

/** A CA or fingerprint counts even where install-config turns verification off. */
export function trustOf(bmc: Bmc): Trust {
  const ca = bmc.ca === undefined ? undefined : readCa(bmc.ca);
  const fingerprint = bmc.fingerprint === undefined ? undefined : plainFingerprint(bmc.fingerprint);
  if (fingerprint !== undefined && !/^[0-9a-f]{64}$/.test(fingerprint)) {
    const fix = "Give the 64 hex digits that `openssl x509 -noout -fingerprint -sha256` prints.";
    throw new HardwareError("bmc-misconfigured", "bmc.fingerprint is not a SHA-256 fingerprint", fix);
  }
  return { ca, fingerprint, anyCertificate: bmc.disableCertificateVerification === true && !ca && !fingerprint };
}

export function plainFingerprint(text: string): string {
  return text
    .toLowerCase()
    .replace(/^\s*sha-?256( fingerprint)?[=:]/, "")
    .replace(/[:\s]/g, "");
}

function readCa(path: string): string {
  try {
    const bytes = readFileSync(path);
    const text = decodeText(bytes);
    const isPem = text.includes("-----BEGIN");
    const first = new X509Certificate(isPem ? text : bytes);
    return isPem ? text : first.toString();
  } catch (error) {
    const problem = codeOf(error) === "ENOENT" ? "does not exist" : "cannot be read as a certificate";
    throw new HardwareError("bmc-misconfigured", `bmc.ca ${path} ${problem}`, "Give the path of a PEM file.");
  }
}
