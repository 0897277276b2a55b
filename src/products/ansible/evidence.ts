import type { EvidenceList } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import type { FailedStep } from "../../model/product.ts";
import { TOOL } from "./call.ts";
import { reportOf } from "./running.ts";

const VERSION_FILE = "ansible-version.txt";

/** The step's own folder already holds the events and the failures. */
export function ansibleEvidence(lab: Lab, { step }: FailedStep): EvidenceList {
  lab.ssh.passwords.holdBack(false);
  const program = lab.findTool(TOOL);
  if (!program) return {};
  return {
    collectors: [
      {
        name: "ansible",
        async collect(writer) {
          const about = step && (await reportOf(step, lab)).loaded?.about;
          if (about) await writer.saveText(VERSION_FILE, `${about}\n`);
          else await writer.saveCommand(VERSION_FILE, [program, "--version"]);
        },
      },
    ],
  };
}
