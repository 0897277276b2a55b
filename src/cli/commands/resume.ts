import { type ResumeOptions, resume } from "../../workflows/resume.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { exitCodeFor, terminalRequest } from "../terminal/request.ts";

export async function resumeCommand(id: string | undefined, flags: ResumeOptions & TerminalOptions): Promise<number> {
  const [request, options] = terminalRequest(flags);
  return exitCodeFor(await resume(request, id, options), request);
}
