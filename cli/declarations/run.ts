// Declares the commands that bring a suite up to date, and those that follow it as it changes.
import { Argument, type Command, Option } from "commander";
import { SAMPLE_METHODS } from "../../stages/instances/sample.ts";
import { collect, parseCount, parseDollars } from "../flag-values.ts";
import { addHelmFlags } from "../helm-flags.ts";
import {
  type ActionLoader,
  choiceOption,
  commandWithJson,
  ID_HELP,
  LOCAL_PATH_HELP,
  MAX_COST_HELP,
  SCHEMA_PATH_HELP,
  SUITE_HELP,
  THREADS_HELP,
  UPDATE_SOURCES_HELP,
} from "./shared.ts";

const CALLS_GROUP = "Calls to models:";

/** Adds a command with the flags that `run` and `status` share. HELM's are added after all others, to be listed last. */
const commandWithRunFlags = (program: Command, name: string, description: string): Command =>
  commandWithJson(program, name, description)
    .argument(
      "[entry...]",
      "a benchmark's name or YAML file with a model, like pubmed_qa:model=openai/gpt-4o (default: the runs in titer.yaml)",
    )
    .option("--suite <name>", SUITE_HELP)
    .option("--python <interpreter>", "a Python that has crfm-helm or medhelm, for run specs in Python and for summac")
    .optionsGroup("What to run:")
    .option("-m, --max-eval-instances <n>", "score at most this many instances", parseCount)
    .addOption(
      new Option(
        "--sample <method>",
        "how -m picks: as HELM does, or by content so that added rows don't reshuffle it",
      ).choices(SAMPLE_METHODS),
    )
    .option("--only <run>", "only the runs in titer.yaml whose names contain this; may be repeated", collect)
    .option("--add-model <model>", "also run each benchmark on this model, with its sample; may be repeated", collect)
    .option("--trials <n>", "ask the model this many times per instance", parseCount)
    .option("--metric <name>", "add a metric; may be repeated", collect)
    .option("--update-sources", UPDATE_SOURCES_HELP)
    .optionsGroup(CALLS_GROUP)
    .option("-n, --num-threads <n>", THREADS_HELP, parseCount)
    .option("--offline", "send nothing, and use recorded replies only")
    .option("--retry-failed", "ask again for invalid verdicts, and for prompts that were too long")
    .option("--batch", "use OpenAI's and Anthropic's batch APIs: half the price, and up to a day")
    .option("--salt <salt>", "use the replies of an earlier --disable-cache, and go on from there");

export const addRunCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Run it:");
  const run = commandWithRunFlags(program, "run", "Bring results up to date, paying only for new replies")
    .optionsGroup(CALLS_GROUP)
    .option("--max-cost <usd>", MAX_COST_HELP, parseDollars)
    .option("--locked", "stop before any call if an input differs from titer.lock")
    .optionsGroup("On a cluster:")
    .addOption(
      new Option(
        "--shard <i/n>",
        "do one of n shares of the calls and heavy metrics; a plain run then gives the scores",
      ).conflicts("dryRun"),
    )
    .addOption(
      choiceOption("--executor <name>", "split the work into jobs on a cluster, or attach to those already submitted", [
        "slurm",
      ]).conflicts(["shard", "dryRun"]),
    )
    .action(lazily(async () => (await import("../commands/run.ts")).runCommand));
  addHelmFlags(run);
  program
    .command("slurm-job", { hidden: true })
    .addArgument(new Argument("<role>").choices(["shard", "finish"]))
    .argument("<folder>")
    .action(lazily(async () => (await import("../commands/slurm.ts")).slurmJobCommand));
  const status = commandWithRunFlags(
    program,
    "status",
    "Say what run would do, why, and at what cost; calls no model",
  ).action(lazily(async () => (await import("../commands/status.ts")).statusCommand));
  addHelmFlags(status);
  commandWithJson(program, "withdraw", "Take runs out of the suite; the log and the replies stay")
    .argument("<run...>", "a run's name, or any part of it that fits one run")
    .option("--suite <name>", SUITE_HELP)
    .action(lazily(async () => (await import("../commands/withdraw.ts")).withdrawCommand));
};

export const addTrackingCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Track changes:");
  commandWithJson(program, "log", "List every result so far, with what changed in each")
    .option("--suite <name>", "only this suite")
    .action(lazily(async () => (await import("../commands/log.ts")).logCommand));
  commandWithJson(program, "tag", "Name the suite's present results, or list the tags")
    .argument("[name]", "the tag's name, like v1 (default: list the tags)")
    .option("--suite <name>", SUITE_HELP)
    .option("--schema-path <file>", SCHEMA_PATH_HELP)
    .option("--local-path <folder>", LOCAL_PATH_HELP)
    .action(lazily(async () => (await import("../commands/tag.ts")).tagCommand));
  commandWithJson(program, "diff", "Say what changed between two results, or since a tag")
    .argument("<id>", `a tag, a leaderboard's id or a bundle; or ${ID_HELP}`)
    .argument("[other]", "what to compare it with (default: the suite as it is now)")
    .option("--suite <name>", SUITE_HELP)
    .action(lazily(async () => (await import("../commands/diff.ts")).diffCommand));
  commandWithJson(program, "gate", "Check the gates in titer.yaml; exits with 1 unless all pass")
    .option("--suite <name>", SUITE_HELP)
    .action(lazily(async () => (await import("../commands/gate.ts")).gateCommand));
  commandWithJson(program, "drift", "Repeat some recorded calls; exits with 1 if a model changed")
    .argument("[entry...]", "a run's name, a part of it, or an entry (default: the runs in titer.yaml)")
    .option("--suite <name>", SUITE_HELP)
    .option("-m, --max-eval-instances <n>", "the requests to ask again for each run (default: 50)", parseCount)
    .option("-n, --num-threads <n>", THREADS_HELP, parseCount)
    .option("--max-cost <usd>", MAX_COST_HELP, parseDollars)
    .action(lazily(async () => (await import("../commands/drift.ts")).driftCommand));
};
