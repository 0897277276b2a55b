import { runCli } from "./cli.ts";
import { keepPipesBlocking } from "./terminal/pipes.ts";
import { leave, surviveClosedStreams } from "./terminal/streams.ts";

if (process.env.RERACK_DEBUG) process.setSourceMapsEnabled(true);
keepPipesBlocking();
surviveClosedStreams();
await leave(await runCli(process.argv[1] ?? "", process.argv.slice(2)));
