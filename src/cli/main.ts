import { runCli } from "./cli.ts";
import { leave, surviveClosedStreams } from "./terminal/streams.ts";

surviveClosedStreams();
await leave(await runCli(process.argv[1] ?? "", process.argv.slice(2)));
