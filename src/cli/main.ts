import { runCli } from "./cli.ts";
import { keepPipesBlocking } from "./terminal/pipes.ts";
import { leave, surviveClosedStreams } from "./terminal/streams.ts";

keepPipesBlocking();
surviveClosedStreams();
runCli(process.argv[1] ?? "", process.argv.slice(2)).then(leave);
