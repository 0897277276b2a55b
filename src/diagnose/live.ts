import type { EvidenceLine, Finding } from "../model/diagnosis.ts";
import { clearsAll, findingOf, type Signature } from "./matching/signature.ts";
import { quote } from "./ranking/quote.ts";
import { isCommentary } from "./reading/log-reader.ts";
import { messagesOf } from "./records/messages.ts";
import { recordOf } from "./records/record.ts";
import type { SignatureSet } from "./signatures.ts";

export type LiveEvent =
  /** Sent for every matching line. Unless it is `final`, the fault may still clear. */
  { type: "matched"; finding: Finding; final: boolean } | { type: "cleared"; id: string };

export interface LineMatcher {
  feed(line: EvidenceLine): LiveEvent[];
}

/** Matches the lines of one growing log against the signatures that have `watch`. */
export function createLineMatcher(signatures: SignatureSet): LineMatcher {
  const uncleared = new Set<Signature>();
  const needsMet = new Set<Signature>();
  const clear = (signature: Signature): LiveEvent[] =>
    uncleared.delete(signature) ? [{ type: "cleared", id: signature.id }] : [];

  function eventsOf(message: string, line: EvidenceLine, isFault: boolean): LiveEvent[] {
    const matches = signatures.watched().match(message);
    for (const { signature, role } of matches) if (role === "needs") needsMet.add(signature);
    return matches.flatMap(({ signature, role, index }): LiveEvent[] => {
      if (role !== "match") return role === "clearedBy" ? clear(signature) : [];
      if (clearsAll(signature)) return [...uncleared].flatMap(clear);
      if (!isFault || !signature.watch || (signature.needs && !needsMet.has(signature))) return [];
      uncleared.add(signature);
      const finding = findingOf(
        signature,
        [{ ...line, text: quote(message, index) }],
        signature.watch === "final" ? "high" : "medium",
      );
      return [{ type: "matched", finding, final: signature.watch === "final" }];
    });
  }

  return {
    feed(line) {
      const record = recordOf(line.text, line.line);
      const isFault = record.format !== "journal" || !isCommentary(record);
      return messagesOf(record.text).flatMap((message) => eventsOf(message, line, isFault));
    },
  };
}
