import { confirm } from "../bmc/confirm.ts";
import type { Server } from "./discover.ts";
import { actionAt, at, linkAt } from "./json.ts";
import { expectOk } from "./reply.ts";

const COMMAND = "clear the job queue";
const RUNNING_FIX = "A job that is running cannot be deleted. Let it finish, or put `reset-bmc` before this step.";

/** Gives how many jobs an iDRAC's queue held, or undefined for a BMC that has none. */
export async function clearJobs({ client, managers }: Server): Promise<number | undefined> {
  const dell = managers.map((manager) => at(manager, "Links", "Oem", "Dell")).find(Boolean);
  const queue = linkAt(dell, "Jobs");
  const action = actionAt(await client.readOptional(linkAt(dell, "DellJobService")), "#DellJobService.DeleteJobQueue");
  if (!queue && !action) return undefined;
  const jobs = await client.members(queue);
  if (action) expectOk(COMMAND, await client.post(action, { JobID: "JID_CLEARALL" }, { slow: true }));
  else for (const job of jobs) expectOk(COMMAND, await client.delete(job));
  const stillWrong = async (): Promise<string | undefined> => {
    const left = (await client.members(queue)).find((job) => jobs.includes(job));
    return left && `${left.split("/").at(-1)} is still queued`;
  };
  await confirm(COMMAND, client.patience, stillWrong, RUNNING_FIX);
  return jobs.length;
}
