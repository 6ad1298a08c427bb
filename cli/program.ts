// Declares every command with its arguments, flags and help text, in the order that --help lists them.
// A command's code is in commands/ and is imported only when it runs, so that --help and --version start quickly.
import { Argument, Command, Help, Option } from "commander";
import { ACCESS_LEVELS } from "../base/access.ts";
import { FORMATS } from "../base/formats/table.ts";
import { EXAMPLES } from "../jobs/init.ts";
import { thisRelease } from "../pipeline/release.ts";
import { SAMPLE_METHODS } from "../stages/instances/sample.ts";
import { ANSWER_FORMS, TASKS } from "../stages/task.ts";
import type { CommandContext } from "./context.ts";
import { collect, parseCount, parseDollars, parsePort, parsePositive } from "./flag-values.ts";
import { addHelmFlags } from "./helm-flags.ts";

/**
 * A command's code. It gets the context, then its arguments, then its flags. It returns false, for exit code 1, if it
 * ran to its end but the result is a failure, such as an incomplete run.
 */
type Action<Args extends unknown[]> = (context: CommandContext, ...args: Args) => Promise<boolean>;

/** Turns a function that imports a command's code into an action for Commander. */
export type ActionLoader = <Args extends unknown[]>(
  load: () => Promise<Action<Args>>,
) => (...args: Args) => Promise<void>;

// The help text of flags that several commands have.
const SUITE_HELP = 'the folder under results/ (default: titer.yaml\'s, or "default")';
const ID_HELP = "a run's name or a part of it, NAME@TAG, or the start of a result's id";
const TAG_HELP = "use the results and the leaderboard that this tag names";
const INCLUDE_TEXT_HELP = "include the text of benchmarks that are not marked public";
const UPDATE_SOURCES_HELP = "fetch remote sources again, and pin what they hold now";
const SCHEMA_PATH_HELP = "lay the tables out from a HELM schema file";
const LOCAL_PATH_HELP =
  "the folder of HELM's deployments that the runs used, to tell if they are stale (default: prod_env)";

const EXPORT_FORMATS = ["csv", "markdown", "latex", "svg", "jsonl", "instances-csv", "parquet", "eee", "helm"];
const EXPORT_FORMAT_HELP =
  "jsonl, instances-csv and parquet have each instance's results, eee is Every Eval Ever's, and helm is HELM's benchmark_output; with none, it writes csv, markdown, latex and svg";

const choiceOption = (flag: string, description: string, choices: readonly string[]): Option =>
  new Option(flag, description).choices(choices);

/** Adds a command that can print its result as JSON. */
const commandWithJson = (parent: Command, name: string, description: string): Command =>
  parent.command(name).description(description).option("--json", "print one JSON document");

/** Adds a command with the arguments and flags that `run` and `status` share. */
const commandWithRunFlags = (program: Command, name: string, description: string): Command =>
  addHelmFlags(commandWithJson(program, name, description))
    .argument(
      "[entry...]",
      "a benchmark's name or YAML file with a model, like pubmed_qa:model=openai/gpt-4o (default: the runs in titer.yaml)",
    )
    .option("--suite <name>", SUITE_HELP)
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
    .option("--python <interpreter>", "a Python that has crfm-helm or medhelm, for run specs in Python and for summac")
    .option("-n, --num-threads <n>", "the most calls in flight to each server (default: 4)", parseCount)
    .option("--offline", "send nothing, and use recorded replies only")
    .option("--update-sources", UPDATE_SOURCES_HELP)
    .option("--retry-failed", "ask again for invalid verdicts, and for prompts that were too long")
    .option("--batch", "use OpenAI's and Anthropic's batch APIs: half the price, and up to a day")
    .option("--salt <salt>", "use the replies of an earlier --disable-cache, and go on from there");

const addRunCommands = (program: Command, lazily: ActionLoader): void => {
  program
    .command("init")
    .description("Write a starter project that runs as it is")
    .argument("[dir]", "where to write it", ".")
    .addOption(
      choiceOption(
        "--example <name>",
        'which project; "tasks" has a benchmark of each kind, "rag" an application, and "paper" a manuscript',
        EXAMPLES,
      ).default("starter"),
    )
    .action(lazily(async () => (await import("./commands/init.ts")).initCommand));
  commandWithRunFlags(program, "run", "Bring results up to date, paying only for replies that are not yet recorded")
    .option("--locked", "stop before any call if an input differs from titer.lock")
    .option("--max-cost <usd>", "the most that this command may spend, in dollars", parseDollars)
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
    .action(lazily(async () => (await import("./commands/run.ts")).runCommand));
  program
    .command("slurm-job", { hidden: true })
    .addArgument(new Argument("<role>").choices(["shard", "finish"]))
    .argument("<folder>")
    .action(lazily(async () => (await import("./commands/slurm.ts")).slurmJobCommand));
  commandWithRunFlags(
    program,
    "status",
    "Say what run would do and why, with its calls and their cost; sends nothing",
  ).action(lazily(async () => (await import("./commands/status.ts")).statusCommand));
  commandWithJson(program, "log", "List every result so far, newest first, with what changed in each")
    .option("--suite <name>", "only this suite")
    .action(lazily(async () => (await import("./commands/log.ts")).logCommand));
};

const addStudyCommands = (program: Command, lazily: ActionLoader): void => {
  commandWithJson(program, "withdraw", "Take runs out of the suite; the log and the replies stay")
    .argument("<run...>", "a run's name, or any part of it that fits one run")
    .option("--suite <name>", SUITE_HELP)
    .action(lazily(async () => (await import("./commands/withdraw.ts")).withdrawCommand));
  commandWithJson(program, "tag", "Name the suite as it is now, in files that are fit for git")
    .argument("[name]", "the tag's name, like v1 (default: list the tags)")
    .option("--suite <name>", SUITE_HELP)
    .option("--schema-path <file>", SCHEMA_PATH_HELP)
    .option("--local-path <folder>", LOCAL_PATH_HELP)
    .action(lazily(async () => (await import("./commands/tag.ts")).tagCommand));
  commandWithJson(program, "gate", "Check the gates in titer.yaml, and exit with 1 unless all of them pass")
    .option("--suite <name>", SUITE_HELP)
    .action(lazily(async () => (await import("./commands/gate.ts")).gateCommand));
  commandWithJson(program, "drift", "Ask a sample of recorded requests again, and exit with 1 if a model has changed")
    .argument("[entry...]", "a run's name, a part of it, or an entry (default: the runs in titer.yaml)")
    .option("--suite <name>", SUITE_HELP)
    .option("-m, --max-eval-instances <n>", "the requests to ask again for each run (default: 50)", parseCount)
    .option("-n, --num-threads <n>", "the most calls in flight to each server (default: 4)", parseCount)
    .option("--max-cost <usd>", "the most that this command may spend, in dollars", parseDollars)
    .action(lazily(async () => (await import("./commands/drift.ts")).driftCommand));
};

const addBenchmarkCommands = (program: Command, lazily: ActionLoader): void => {
  commandWithJson(program, "list", "List the benchmarks, metrics and models")
    .argument("[what]", "benchmarks, metrics, models, or one benchmark's name (default: all three lists)")
    .option("--category <name>", "only the benchmarks of this category")
    .addOption(choiceOption("--access <level>", "only the benchmarks with this access", ACCESS_LEVELS))
    .action(lazily(async () => (await import("./commands/list.ts")).listCommand));
  commandWithJson(
    program,
    "onboard",
    "Draft a benchmark file from real rows; asks on a terminal, and takes flags otherwise",
  )
    .argument("<source>", "a file, folder, glob or URL, hf:OWNER/NAME, or github:OWNER/NAME/PATH")
    .option("--name <name>", "the benchmark's name (default: from the source's)")
    .option("-o, --output <folder>", "where to write it (default: benchmarks/NAME)")
    .addOption(choiceOption("--task <task>", "the kind of task", TASKS))
    .option("--input <fields>", "what the model is shown; may be repeated", collect)
    .option("--options <fields>", "one field with all the options, or one for each, like A,B,C,D", collect)
    .option("--answer <field>", "where the right answer is")
    .addOption(
      choiceOption(
        "--answer-as <form>",
        "how it names an option: an index counts from 0, a number from 1",
        ANSWER_FORMS,
      ),
    )
    .option("--split <name>", "the split to score (default: test, if it has labels)")
    .option("--split-field <field>", "the field that names each row's split")
    .option("--config <name>", "a Hugging Face dataset's config")
    .option("--files <glob>", "the files to read in a folder or an archive")
    .addOption(choiceOption("--format <format>", "the files' format (default: found from each file)", FORMATS))
    .option("--sheet <name>", "a workbook's sheet")
    .option("--header-row <n>", "the row that names the columns", parseCount)
    .option("--records <path>", "the path to the rows in a JSON file, like exams.*.data")
    .option("--media-source <path>", "the folder or archive with the images, audio or video that cells name")
    .option("--instructions <text>", "what to tell the model before each question")
    .option("--prompt-file <file>", "the prompt's exact wording, with {field} slots")
    .option("--prompt-source <citation>", "where that wording is from")
    .option("--judge <model>", "a judge for an open-ended task; may be repeated", collect)
    .option("--dimension <name>", "a quality for the judges to rate; may be repeated", collect)
    .addOption(choiceOption("--access <level>", "who may see its text", ACCESS_LEVELS))
    .option("-y, --yes", "take the proposals without asking")
    .action(lazily(async () => (await import("./commands/onboard.ts")).onboardCommand));
  commandWithJson(program, "check", "Check a benchmark and print a few of its prompts; calls no model")
    .argument("[benchmark...]", "its name or file, with any arguments (default: those of the runs in titer.yaml)")
    .option("--show <n>", "how many prompts to print", (text) => (text === "0" ? 0 : parseCount(text)), 3)
    .option("--offline", "download nothing")
    .option("--update-sources", UPDATE_SOURCES_HELP)
    .action(lazily(async () => (await import("./commands/check.ts")).checkCommand));
  commandWithJson(program, "copy", "Write a catalog benchmark as a file to edit, with its wording filled in")
    .argument("<name>", "its name, with any arguments, like med_dialog:subset=icliniq")
    .argument(
      "[dir]",
      "where to write benchmark.yaml; the copy takes this folder's name (default: benchmarks/NAME_copy)",
    )
    .action(lazily(async () => (await import("./commands/copy.ts")).copyCommand));
  commandWithJson(program, "fetch", "Download all that runs need, as a folder for TITER_MIRROR; calls no model")
    .argument("[entry...]", "a benchmark's name or file, with any arguments (default: the runs in titer.yaml)")
    .requiredOption("-o, --output <folder>", "where to put it; what the folder already has stays")
    .option("--metric <name>", "also the weights that this metric needs; may be repeated", collect)
    .option("--update-sources", UPDATE_SOURCES_HELP)
    .option("--include-text", "include the remote data of gated and private benchmarks")
    .action(lazily(async () => (await import("./commands/fetch.ts")).fetchCommand));
};

const addStatisticsCommands = (program: Command, lazily: ActionLoader): void => {
  commandWithJson(program, "compare", "Test whether two results differ, on the instances that they share")
    .argument("<id>", ID_HELP)
    .argument("<other>", "the result to compare it with")
    .option("--metric <name>", "the metric to compare (default: the first result's main one)")
    .addOption(
      new Option("--judge <model>", "have this model compare the replies, in both orders; may be repeated")
        .argParser(collect)
        .conflicts("metric"),
    )
    .option("--judge-prompt <file>", "the judges' template, with {RESPONSE_A} and {RESPONSE_B}")
    .option("--dry-run", "say what the judges' calls would cost, and make none")
    .option("--max-cost <usd>", "the most that this command may spend, in dollars", parseDollars)
    .option("-n, --num-threads <n>", "the most calls in flight to each server (default: 4)", parseCount)
    .option("--retry-failed", "ask again for invalid verdicts")
    .action(lazily(async () => (await import("./commands/head-to-head.ts")).headToHeadCommand));
  commandWithJson(program, "breakdown", "Show a result's scores for each value of a column, and test the gaps")
    .argument("<id>", ID_HELP)
    .requiredOption(
      "--by <column>",
      "a column of its data, or columns to cross, like sex,site; repeat it for several",
      collect,
    )
    .option("--metric <name>", "the metric to show (default: the main one)")
    .action(lazily(async () => (await import("./commands/compare.ts")).breakdownCommand));
  commandWithJson(program, "jury", "Show how judges did, and how far they agree with each other and with people")
    .argument("[ids...]", "runs' names or results' ids (default: every judged result of the suite)")
    .option("--suite <name>", SUITE_HELP)
    .option("--benchmark <name>", "keep only this benchmark's results and ratings; repeat it for several", collect)
    .option("--ratings <file>", "people's ratings, such as a filled-in sheet; repeat it for several", collect)
    .option("--width <points>", "say how many more ratings would narrow a corrected interval to this", parsePositive)
    .option("--sheet <file>", "write a blinded CSV file of replies for people to rate")
    .option("--items <count>", "the most replies on the sheet (default: 100)", parseCount)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .action(lazily(async () => (await import("./commands/jury.ts")).juryCommand));
};

const addReportCommands = (program: Command, lazily: ActionLoader): void => {
  const leaderboardCommand = (name: string, description: string): Command =>
    commandWithJson(program, name, description)
      .option("--suite <name>", SUITE_HELP)
      .option("--schema-path <file>", SCHEMA_PATH_HELP)
      .option("--local-path <folder>", LOCAL_PATH_HELP);

  leaderboardCommand("report", "Write a suite's leaderboard as a site that opens from disk")
    .requiredOption("-o, --output <folder>", "where to write index.html and its data")
    .option("--tag <name>", TAG_HELP)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .action(lazily(async () => (await import("./commands/report.ts")).reportCommand));

  leaderboardCommand("serve", "Show a suite's leaderboard on localhost, with all of its text")
    .option("--port <number>", "the port to listen on (default: any free one)", parsePort)
    .action(lazily(async () => (await import("./commands/report.ts")).serveCommand));

  commandWithJson(
    program,
    "export",
    "Write a suite's tables and figures for a paper, or its results for another program",
  )
    .addOption(choiceOption("--format <format>", EXPORT_FORMAT_HELP, EXPORT_FORMATS))
    .requiredOption("-o, --output <folder>", "where to write them")
    .option("--tag <name>", TAG_HELP)
    .option("--suite <name>", SUITE_HELP)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .option("--schema-path <file>", SCHEMA_PATH_HELP)
    .option("--local-path <folder>", LOCAL_PATH_HELP)
    .action(lazily(async () => (await import("./commands/export.ts")).exportCommand));
};

const addProvenanceCommands = (program: Command, lazily: ActionLoader): void => {
  commandWithJson(program, "explain", "Show what produced a score; with --json, its manifest")
    .argument("<id>", `${ID_HELP}; or a bundle's folder or zip`)
    .argument("[run]", "after a bundle, the run or result in it (default: its leaderboard)")
    .option("--instance <id>", "show one instance's row, prompt, reply, verdicts and values, like id0")
    .action(lazily(async () => (await import("./commands/explain.ts")).explainCommand));
  commandWithJson(program, "diff", "Say what changed between two results, or since a tag, and what moved")
    .argument("<id>", `a tag, a leaderboard's id or a bundle; or ${ID_HELP}`)
    .argument("[other]", "what to compare it with (default: the suite as it is now)")
    .option("--suite <name>", SUITE_HELP)
    .action(lazily(async () => (await import("./commands/diff.ts")).diffCommand));
  commandWithJson(program, "cite", "Cite a result by its inputs' digests, with a methods paragraph")
    .argument("<id>", ID_HELP)
    .addOption(new Option("--format <format>", "how to write it").choices(["text", "bibtex"]).default("text"))
    .addOption(new Option("--bibtex", "the same as --format bibtex").implies({ format: "bibtex" }))
    .action(lazily(async () => (await import("./commands/cite.ts")).citeCommand));
  commandWithJson(program, "verify", "Check digests and derive the scores again, offline")
    .argument("<id|bundle>", "a run's name, a result's or a leaderboard's id, or a bundle's folder or zip")
    .option("--run-plugins", "run the plug-ins that it cites, which are code that you must trust")
    .option("--signers <file>", "exit with 1 unless a key in this allowed_signers file signed the bundle")
    .option("--fetch", "download the sources that the bundle left out")
    .action(lazily(async () => (await import("./commands/verify.ts")).verifyCommand));
  commandWithJson(program, "bundle", "Archive a suite so that anyone can check it")
    .requiredOption("-o, --output <path>", "a new folder, or a file that ends in .zip")
    .option("--leave-out <source>", "cite a benchmark's data, or a URL, and don't copy it; may be repeated", collect)
    .option("--sign <key>", "also write PATH.sig, a signature made with this SSH key")
    .option("--replaces <id>", "the id of the bundle that this one revises")
    .option("--tag <name>", TAG_HELP)
    .option("--suite <name>", SUITE_HELP)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .option("--schema-path <file>", SCHEMA_PATH_HELP)
    .option("--local-path <folder>", LOCAL_PATH_HELP)
    .action(lazily(async () => (await import("./commands/bundle.ts")).bundleCommand));
  commandWithJson(program, "import", "Take in the results and paid replies of a bundle, or of HELM's runs")
    .argument("<path>", "a bundle's folder or zip, or a folder with HELM's runs in it")
    .option("--suite <name>", "the folder under results/ (default: the bundle's, or else the project's)")
    .action(lazily(async () => (await import("./commands/import.ts")).importCommand));
};

const addStoreCommands = (program: Command, lazily: ActionLoader): void => {
  const store = program.command("store").description("Look after the store, which holds the replies that you paid for");

  commandWithJson(store, "stats", "Say what the store holds").action(
    lazily(async () => (await import("./commands/store.ts")).statsCommand),
  );
  commandWithJson(store, "fsck", "Check every blob and reply for damage").action(
    lazily(async () => (await import("./commands/store.ts")).fsckCommand),
  );
  commandWithJson(store, "gc", "Remove outputs that no manifest cites; never a reply")
    .option("--forget-deleted", "also those of manifests that are not in this project's results/")
    .action(lazily(async () => (await import("./commands/store.ts")).gcCommand));
  commandWithJson(store, "add", "Copy files in, to be found by their digests")
    .argument("<path...>", "files or folders")
    .action(lazily(async () => (await import("./commands/store.ts")).addCommand));
  commandWithJson(store, "push", "Send the remote store the replies that it lacks")
    .argument("[benchmark...]", "their names (default: all that this project declares)")
    .action(lazily(async () => (await import("./commands/store.ts")).pushCommand));
  commandWithJson(store, "pull", "Fetch the replies that only the remote store has")
    .argument("[benchmark...]", "their names (default: this project's, and the catalog's public ones)")
    .action(lazily(async () => (await import("./commands/store.ts")).pullCommand));
  commandWithJson(store, "purge", "Delete a benchmark's text and paid replies for good")
    .argument("<benchmark>", "its name")
    .option("-y, --yes", "don't ask")
    .option("--remote", "also delete its replies from the remote store, for everyone")
    .action(lazily(async () => (await import("./commands/store.ts")).purgeCommand));
};

/** Without a limit, HELM's longest flag would make the column of flags too wide for the descriptions to wrap. */
const MAX_FLAG_COLUMN_WIDTH = 31;

export const createProgram = ({ stdout, stderr }: CommandContext, lazily: ActionLoader): Command => {
  const program = new Command("titer")
    .description(
      "Evaluate language models on medical benchmarks, rerun only what changed, and prove where each score came from.",
    )
    .version(thisRelease.version)
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .configureHelp({
      padWidth: (command, help) => Math.min(MAX_FLAG_COLUMN_WIDTH, Help.prototype.padWidth(command, help)),
    })
    .showHelpAfterError("Add --help to see what it takes.")
    .addHelpText(
      "after",
      `\nTo start: "titer init study", then "titer run" in that folder.\nThe manual is in the package's docs folder.`,
    )
    .exitOverride();
  addRunCommands(program, lazily);
  addStudyCommands(program, lazily);
  addBenchmarkCommands(program, lazily);
  addStatisticsCommands(program, lazily);
  addReportCommands(program, lazily);
  addProvenanceCommands(program, lazily);
  addStoreCommands(program, lazily);
  return program;
};
