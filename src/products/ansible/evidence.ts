import type { EvidenceList } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import { TOOL } from "./call.ts";

/** The step's own folder already holds the events and the failures. */
export function ansibleEvidence(lab: Lab): EvidenceList {
  lab.ssh.passwords.holdBack(false);
  const program = lab.findTool(TOOL);
  if (!program) return {};
  return {
    collectors: [
      {
        name: "ansible",
        async collect(writer) {
          await writer.saveCommand("ansible-version.txt", [program, "--version"]);
        },
      },
    ],
  };
}
