// Declares the commands that examine results, publish them, and take in other people's.
import { type Command, Option } from "commander";
import { collect, parseCount, parseDollars, parsePort, parsePositive } from "../flag-values.ts";
import {
  type ActionLoader,
  choiceOption,
  commandWithJson,
  ID_HELP,
  INCLUDE_TEXT_HELP,
  LOCAL_PATH_HELP,
  MAX_COST_HELP,
  SCHEMA_PATH_HELP,
  SUITE_HELP,
  TAG_HELP,
  THREADS_HELP,
} from "./shared.ts";

const EXPORT_FORMATS = ["csv", "markdown", "latex", "svg", "jsonl", "instances-csv", "parquet", "eee", "helm"];
const EXPORT_FORMAT_HELP =
  "jsonl, instances-csv and parquet have each instance's results, eee is Every Eval Ever's, and helm is HELM's benchmark_output; with none, it writes csv, markdown, latex and svg";

const leaderboardCommand = (program: Command, name: string, description: string): Command =>
  commandWithJson(program, name, description)
    .option("--suite <name>", SUITE_HELP)
    .option("--schema-path <file>", SCHEMA_PATH_HELP)
    .option("--local-path <folder>", LOCAL_PATH_HELP);

export const addAnalysisCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Examine results:");
  commandWithJson(program, "explain", "Show what produced a score; with --json, its manifest")
    .argument("<id>", `${ID_HELP}; or a bundle's folder or zip`)
    .argument("[run]", "after a bundle, the run or result in it (default: its leaderboard)")
    .option("--instance <id>", "show one instance's row, prompt, reply, verdicts and values, like id0")
    .action(lazily(async () => (await import("../commands/explain.ts")).explainCommand));
  commandWithJson(program, "compare", "Test whether two results differ, by a metric or by judges")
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
    .option("--max-cost <usd>", MAX_COST_HELP, parseDollars)
    .option("-n, --num-threads <n>", THREADS_HELP, parseCount)
    .option("--retry-failed", "ask again for invalid verdicts")
    .action(lazily(async () => (await import("../commands/head-to-head.ts")).headToHeadCommand));
  commandWithJson(program, "breakdown", "Split a score by a column of the data, and test the gaps")
    .argument("<id>", ID_HELP)
    .requiredOption(
      "--by <column>",
      "a column of its data, or columns to cross, like sex,site; repeat it for several",
      collect,
    )
    .option("--metric <name>", "the metric to show (default: the main one)")
    .action(lazily(async () => (await import("../commands/compare.ts")).breakdownCommand));
  commandWithJson(program, "jury", "Check judges against each other and against people's ratings")
    .argument("[ids...]", "runs' names or results' ids (default: every judged result of the suite)")
    .option("--suite <name>", SUITE_HELP)
    .option("--benchmark <name>", "keep only this benchmark's results and ratings; repeat it for several", collect)
    .option("--ratings <file>", "people's ratings, such as a filled-in sheet; repeat it for several", collect)
    .option("--width <points>", "say how many more ratings would narrow a corrected interval to this", parsePositive)
    .option("--sheet <file>", "write a blinded CSV file of replies for people to rate")
    .option("--items <count>", "the most replies on the sheet (default: 100)", parseCount)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .action(lazily(async () => (await import("../commands/jury.ts")).juryCommand));
  leaderboardCommand(program, "serve", "Show the leaderboard on localhost, with all of its text")
    .option("--port <number>", "the port to listen on (default: any free one)", parsePort)
    .action(lazily(async () => (await import("../commands/report.ts")).serveCommand));
};

export const addPublishingCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Publish:");
  leaderboardCommand(program, "report", "Write the leaderboard as a site that opens from disk")
    .requiredOption("-o, --output <folder>", "where to write index.html and its data")
    .option("--tag <name>", TAG_HELP)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .action(lazily(async () => (await import("../commands/report.ts")).reportCommand));
  commandWithJson(program, "export", "Write tables and figures, or results for another program")
    .addOption(choiceOption("--format <format>", EXPORT_FORMAT_HELP, EXPORT_FORMATS))
    .requiredOption("-o, --output <folder>", "where to write them")
    .option("--leave-out <source>", "write the methods for a bundle that leaves this out; may be repeated", collect)
    .option("--tag <name>", TAG_HELP)
    .option("--suite <name>", SUITE_HELP)
    .option("--include-text", INCLUDE_TEXT_HELP)
    .option("--schema-path <file>", SCHEMA_PATH_HELP)
    .option("--local-path <folder>", LOCAL_PATH_HELP)
    .action(lazily(async () => (await import("../commands/export.ts")).exportCommand));
  commandWithJson(program, "cite", "Write a citation and a methods paragraph for a result")
    .argument("<id>", ID_HELP)
    .addOption(new Option("--format <format>", "how to write it").choices(["text", "bibtex"]).default("text"))
    .addOption(new Option("--bibtex", "the same as --format bibtex").implies({ format: "bibtex" }))
    .action(lazily(async () => (await import("../commands/cite.ts")).citeCommand));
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
    .action(lazily(async () => (await import("../commands/bundle.ts")).bundleCommand));
};

export const addReviewCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Check and reuse results:");
  commandWithJson(program, "verify", "Check a result's or a bundle's files, and score it again")
    .argument("<id|bundle>", "a run's name, a result's or a leaderboard's id, or a bundle's folder or zip")
    .option("--run-plugins", "run the plug-ins that it cites, which are code that you must trust")
    .option("--signers <file>", "exit with 1 unless a key in this allowed_signers file signed the bundle")
    .option("--fetch", "download the sources that the bundle left out")
    .action(lazily(async () => (await import("../commands/verify.ts")).verifyCommand));
  commandWithJson(program, "import", "Take in results and replies from a bundle or HELM's runs")
    .argument("<path>", "a bundle's folder or zip, or a folder with HELM's runs in it")
    .option("--suite <name>", "the folder under results/ (default: the bundle's, or else the project's)")
    .action(lazily(async () => (await import("../commands/import.ts")).importCommand));
};
