import { Option } from "commander";
import {
  assignment,
  captureOptions,
  duration,
  holdTime,
  option,
  size,
  stepOptions,
  wholeNumber,
  wrapperOptions,
} from "./options.ts";

/** Takes the operands, then the options, and gives the exit code. */
type Handler = (...operandsAndOptions: never[]) => Promise<number>;

interface CommandEntry {
  /** The name and the operands, as commander spells them. */
  usage: string;
  summary: string;
  example: string;
  options?: Option[];
  /** Each command's code is loaded only when it runs. */
  load(): Promise<Handler>;
}

function wrapper(tool: string, example: string): CommandEntry {
  return {
    usage: `${tool} [args...]`,
    summary: `wrap one call of ${tool}; rerack's options go before its name`,
    example,
    options: wrapperOptions(),
    load: async () => (await import("../commands/wrap.ts")).wrapCommand.bind(null, tool),
  };
}

export function commandTable(): CommandEntry[] {
  return [
    wrapper("openshift-install", "rerack --extend openshift-install agent wait-for install-complete --dir lab"),
    wrapper("ansible-playbook", "rerack --repeats 2 ansible-playbook -i inventory site.yml"),
    {
      usage: "init [template] [dir]",
      summary: "write a plan to start from",
      example: "rerack init openshift-agent rack12",
      load: async () => (await import("../commands/init.ts")).initCommand,
    },
    {
      usage: "discover [plan]",
      summary: "ask the BMCs and the hosts for disks, MACs and firmware",
      example: "rerack discover --write",
      options: [new Option("--write", "give each host that lists no disk its only one, in the plan"), option.set()],
      load: async () => (await import("../commands/discover.ts")).discoverCommand,
    },
    {
      usage: "check [path]",
      summary: "run the pre-checks on a plan, an install folder or one file",
      example: "rerack check --offline install-config.yaml",
      options: [
        option.offline(),
        option.release(),
        option.without(),
        option.skipCheck(),
        option.set(),
        new Option("--list", "list every check"),
      ],
      load: async () => (await import("../commands/check.ts")).checkCommand,
    },
    {
      usage: "run [plan]",
      summary: "run a plan (default: rerack.yaml)",
      example: "rerack run --yes --attempts 3 --set BUILD=4.19.3",
      options: [
        new Option("--only <phase|step>", "run only this phase or step, such as tests, on the plan's last install"),
        option.yes(),
        option.dryRun(),
        option.attempts(),
        option.without(),
        option.set(),
        ...stepOptions(),
      ],
      load: async () => (await import("../commands/run.ts")).runCommand,
    },
    {
      usage: "diagnose <paths...>",
      summary: "name the cause in logs, folders and bundles; - is stdin",
      example: "rerack diagnose log-bundle-20260131.tar.gz",
      options: [
        new Option(
          "--baseline <path>",
          "a log, folder, bundle or run of the same job that passed (repeatable)",
        ).argParser((path, earlier: string[] = []) => [...earlier, path]),
        option.signatures(),
      ],
      load: async () => (await import("../commands/diagnose.ts")).diagnoseCommand,
    },
    {
      usage: "collect [plan]",
      summary: "capture a redacted bundle now",
      example: "rerack collect --out evidence",
      options: [option.out(), option.set(), option.offline(), ...captureOptions()],
      load: async () => (await import("../commands/collect.ts")).collectCommand,
    },
    {
      usage: "clean [plan]",
      summary: "run only a plan's cleanup",
      example: "rerack clean --dry-run",
      options: [option.yes(), option.dryRun(), option.set(), ...stepOptions()],
      load: async () => (await import("../commands/run.ts")).cleanCommand,
    },
    {
      usage: "loop [plan]",
      summary: "run a plan again and again, and report on all the runs",
      example: "rerack loop --yes --for 60h --vary BUILD=4.19.2,4.19.3",
      options: [
        new Option("--count <n>", "end after this many runs").argParser(wholeNumber(1)),
        new Option("--for <duration>", "start no run after this time").argParser(duration),
        new Option("--until-failure", "end at the first failure, and keep the lab as it is"),
        new Option("--pause <duration>", "wait between runs").argParser(duration),
        new Option("--vary <name=a,b>", "give successive runs these values of a variable").argParser((text) =>
          assignment("--vary", text),
        ),
        new Option("--each-release", "install each new build of the stream once, and wait for the next"),
        new Option("--resume", "go on with this plan's interrupted loop, if there is one"),
        new Option("--stop", "tell the running loop (of this plan, or with this id) to end after its current run"),
        option.yes(),
        option.attempts(),
        option.without(),
        option.set(),
        ...stepOptions(),
      ],
      load: async () => (await import("../commands/loop.ts")).loopCommand,
    },
    {
      usage: "bisect [plan]",
      summary: "find the first build, or value, with which a plan fails",
      example: "rerack bisect --yes --good 4.19.1 --bad 4.19.9",
      options: [
        new Option("--good <build>", "a build that passes"),
        new Option("--bad <build>", "a later build of the same stream that fails"),
        new Option(
          "--vary <name=a,b>",
          "in place of builds: a variable's values, from a good one to a bad one",
        ).argParser((text) => assignment("--vary", text)),
        new Option("--cause <id|category>", "the failure that is sought, or tests (default: that of the bad end)"),
        new Option("--max-runs <n>", "give up after this many runs (default: 40)").argParser(wholeNumber(1)),
        new Option("--resume", "go on with this plan's unfinished bisect, if there is one"),
        option.yes(),
        option.attempts(),
        option.without(),
        option.set(),
        ...stepOptions(),
      ],
      load: async () => (await import("../commands/bisect.ts")).bisectCommand,
    },
    {
      usage: "releases [name]",
      summary: "list the builds of a stream or channel, with this lab's results",
      example: "rerack releases 4.20.0-0.nightly",
      options: [option.set()],
      load: async () => (await import("../commands/releases.ts")).releasesCommand,
    },
    {
      usage: "resume [id]",
      summary: "go on with an interrupted run or loop, or with a failed run",
      example: 'rerack resume --yes --from "Day 2"',
      options: [
        new Option("--from <step>", "go on from this step, by name or id"),
        new Option("--failed-hosts", "run the failed playbook again, on the hosts that it left undone").conflicts(
          "from",
        ),
        new Option("--max-runs <n>", "a new limit for a bisect").argParser(wholeNumber(1)),
        new Option("--force", "go on despite a changed plan, expired certificates, or a later run on the hosts"),
        option.yes(),
        option.set(),
        ...stepOptions(),
      ],
      load: async () => (await import("../commands/resume.ts")).resumeCommand,
    },
    {
      usage: "hold [plan]",
      summary: "keep every run off a plan's hosts for a time",
      example: 'rerack hold --for 2d --note "studying the etcd crash"',
      options: [
        new Option("--for <duration>", "how long the hold lasts, up to 365d").argParser(holdTime).makeOptionMandatory(),
        new Option("--note <text>", "why, for those who are refused"),
        option.hosts(),
        option.wait(),
        option.set(),
      ],
      load: async () => (await import("../commands/hold.ts")).holdCommand,
    },
    {
      usage: "free [plan]",
      summary: "end your hold on a plan's hosts",
      example: "rerack free --hosts worker-1",
      options: [new Option("--force", "end other people's holds too"), option.hosts(), option.set()],
      load: async () => (await import("../commands/hold.ts")).freeCommand,
    },
    {
      usage: "status [plan]",
      summary: "show who has each host, and its last result",
      example: "rerack status --all",
      options: [new Option("--all", "every host that is known, also in a folder with a plan"), option.set()],
      load: async () => (await import("../commands/hold.ts")).statusCommand,
    },
    {
      usage: "runs",
      summary: "list the runs, newest first",
      example: "rerack runs --status failed --since 3d",
      options: [
        new Option("--status <status>", "only runs with this status").choices([
          "passed",
          "failed",
          "refused",
          "interrupted",
          "running",
        ]),
        new Option("--name <text>", "only plans whose name holds this text"),
        new Option("--category <category>", "only failures with this cause"),
        new Option("--loop <id>", "only the runs of this loop"),
        new Option("--since <duration>", "only runs that started within this time").argParser(duration),
        new Option("--limit <n>", "at most this many").argParser(wholeNumber(1)),
      ],
      load: async () => (await import("../commands/runs.ts")).runsCommand,
    },
    {
      usage: "show [id]",
      summary: "show a run or a loop (default: the latest run)",
      example: "rerack show --follow",
      options: [new Option("-f, --follow", "watch it until it ends"), option.out()],
      load: async () => (await import("../commands/show.ts")).showCommand,
    },
    {
      usage: "diff [id] [id]",
      summary: "show how two runs differ (default: the latest from the last pass of its plan)",
      example: "rerack diff",
      load: async () => (await import("../commands/diff.ts")).diffCommand,
    },
    {
      usage: "report [id]",
      summary: "write the HTML report and the JUnit file of a run or a loop",
      example: "rerack report --out public",
      options: [
        option.out(),
        new Option("--markdown", "print a run's bug report, to paste"),
        new Option("--all", "one page for the whole lab: each rack's state, build, pass rate and causes").conflicts(
          "markdown",
        ),
      ],
      load: async () => (await import("../commands/report.ts")).reportCommand,
    },
    {
      usage: "metrics",
      summary: "print the lab's results and its hosts' states for Prometheus",
      example: "rerack metrics --out /var/lib/node_exporter/rerack.prom",
      options: [new Option("--out <file>", "replace this file, whole, in place of printing")],
      load: async () => (await import("../commands/metrics.ts")).metricsCommand,
    },
    {
      usage: "manifest [plan]",
      summary: "print a Kubernetes Job or CronJob that runs a plan",
      example: 'rerack manifest --image registry.example.com/lab/rerack:1 --schedule "0 20 * * *"',
      options: [
        new Option("--image <ref>", "an image with rerack and the plan's tools").makeOptionMandatory(),
        new Option("--schedule <cron>", "make it a CronJob"),
        new Option(
          "--namespace <name>",
          "the namespace of the Job and its Leases (default: that of RERACK_LOCKS, else kubectl's)",
        ),
        new Option("--claim <name>", "an existing volume claim for RERACK_HOME"),
        new Option("--plan-dir <path>", "the image has the plan's folder, at this path"),
        new Option("--no-host-network", "use the pod's own network, for a plan that serves no file"),
        option.set(),
        option.release(),
        option.wait(),
        option.holdOnFailure(),
      ],
      load: async () => (await import("../commands/manifest.ts")).manifestCommand,
    },
    {
      usage: "env [id]",
      summary: "print the shell line that exports a cluster's KUBECONFIG",
      example: 'eval "$(rerack env)"',
      load: async () => (await import("../commands/env.ts")).envCommand,
    },
    {
      usage: "prune [plan]",
      summary: "remove the runs that are beyond their plan's retention",
      example: "rerack prune --keep 50 --dry-run",
      options: [
        new Option("--keep <n>", "runs to keep of each plan").argParser(wholeNumber(1)),
        new Option("--older-than <duration>", "remove older runs").argParser(duration),
        new Option("--max-size <size>", "disk space for each plan's runs").argParser(size),
        option.dryRun(),
        option.set(),
      ],
      load: async () => (await import("../commands/prune.ts")).pruneCommand,
    },
    {
      usage: "shim <dir>",
      summary: "make links that put rerack in front of both tools on PATH",
      example: "rerack shim ~/.local/rerack-shims",
      load: async () => (await import("../commands/shim.ts")).shimCommand,
    },
    {
      usage: "demo",
      summary: "watch a failure, its diagnosis, a cleanup and a retry, on this machine only",
      example: "rerack demo",
      options: [option.out(), option.verbose(), option.yes().hideHelp()],
      load: async () => (await import("../commands/demo.ts")).demoCommand,
    },
    {
      usage: "schema",
      summary: "print the plan file's JSON Schema, for an editor",
      example: "rerack schema > plan.schema.json",
      load: async () => (await import("../commands/schema.ts")).schemaCommand,
    },
    {
      usage: "completion <shell>",
      summary: "print the completion script for bash, zsh or fish",
      example: "source <(rerack completion bash)",
      load: async () => (await import("../commands/completion.ts")).completionCommand,
    },
  ];
}
