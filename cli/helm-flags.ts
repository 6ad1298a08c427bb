// The flags of helm-run, which `run` and `status` take so that a HELM command line works as it is.
// Each flag is either supported, or refused with advice on what to use in its place.
import { type Command, Option } from "commander";
import { inputError } from "../base/errors.ts";
import type { Options } from "../report/types.ts";
import { parseCount, parseInteger } from "./flag-values.ts";

const INSTANCES_ADVICE = "Remove it: instances are always kept in the store.";
const PROXY_ADVICE = 'Give each model a "base_url" and an "api_key_env" in titer.yaml.';

/** The advice for each flag that Titer refuses. */
const REFUSED: Readonly<Record<string, string>> = {
  "run-specs": "Use --run-entries.",
  "skip-instances": 'Use "titer check", or -d.',
  "cache-instances": INSTANCES_ADVICE,
  "cache-instances-only": 'Use "titer check", which builds the instances and calls no model.',
  "mongo-uri": "Replies are kept in the store. Set TITER_STORE to a shared folder.",
  "server-url": PROXY_ADVICE,
  "api-key-path": PROXY_ADVICE,
  "runner-class-name": "Remove it: runs go side by side, and -n sets the calls in flight.",
  "log-config": "Progress goes to standard error, so redirect that. --json gives the results.",
};

/** These flags of HELM's are also Titer's own, so declarations/run.ts declares them. */
const SHARED = ["--suite", "--max-eval-instances", "--num-threads"];

const supportedOptions = (): Option[] => [
  new Option("-r, --run-entries [entry...]", "entries, as helm-run takes them"),
  new Option("-c, --conf-paths <file...>", "HELM's files of run entries"),
  new Option("--priority <n>", "leave out entries whose priority is a higher number").argParser(parseInteger),
  new Option("--models-to-run <model...>", "only these models, which also fill in entries that name none"),
  new Option("--groups-to-run <group...>", "only these benchmarks, categories or groups"),
  new Option("-t, --num-train-trials <n>", "run this many draws of the few-shot examples").argParser(parseCount),
  new Option("-d, --dry-run", 'do as "titer status" does'),
  new Option("-o, --output-path <folder>", "also write HELM's benchmark_output layout there"),
  new Option("--local-path <folder>", "HELM's deployments, credentials and judges (default: prod_env)"),
  new Option("--plugins <module...>", "Python files or modules that define run specs"),
  new Option("--disable-cache", "make every call anew, under a fresh salt"),
  new Option("--enable-huggingface-models <name...>", "run these in this process: ORG/NAME[@REVISION]"),
  new Option(
    "--enable-local-huggingface-models <folder...>",
    "run these folders' weights in this process, as huggingface/FOLDER",
  ),
  new Option("--exit-on-error", "changes nothing: every run is checked before the first call"),
  new Option("--skip-completed-runs", "changes nothing: finished work is never done again"),
];

export const addHelmFlags = (command: Command): Command => {
  for (const option of supportedOptions()) command.addOption(option.helpGroup("HELM's flags:"));
  for (const [name, advice] of Object.entries(REFUSED))
    command.addOption(new Option(`--${name} [value]`).hideHelp()).on(`option:${name}`, () => {
      throw inputError({ file: `--${name}` }, "Titer doesn't take this flag of HELM's.", advice);
    });
  return command;
};

/** HELM uses Python's argparse, which accepts any unambiguous prefix of a flag, such as --max-eval. Commander doesn't. */
export const expandAbbreviations = (args: readonly string[]): string[] => {
  if (args[0] !== "run" && args[0] !== "status") return [...args];
  const flags = [
    ...SHARED,
    ...supportedOptions().map(({ long = "" }) => long),
    ...Object.keys(REFUSED).map((name) => `--${name}`),
  ];
  return args.map((arg) =>
    arg.replace(/^--[\w-]+/, (prefix) => {
      const [match = prefix, otherMatch] = flags.filter((flag) => flag.startsWith(prefix));
      return otherMatch === undefined ? match : prefix;
    }),
  );
};

/** The flags of `run` and `status`, as Commander parses them. */
export interface RunFlags extends Omit<Options, "metrics" | "entries"> {
  readonly metric?: readonly string[];
  readonly json?: boolean;
  /** It is `true` if the flag is given with no entry after it. */
  readonly runEntries?: readonly string[] | true;
  readonly dryRun?: boolean;
  readonly exitOnError?: boolean;
  readonly skipCompletedRuns?: boolean;
}

/** Turns the flags of `run` and `status` into a job's options. */
export const runOptions = (entries: readonly string[], flags: RunFlags): Options => {
  const { metric = [], runEntries = [], skipCompletedRuns, json, dryRun, exitOnError, ...options } = flags;
  if (runEntries === true && entries.length === 0 && !options.confPaths)
    throw inputError({ file: "--run-entries" }, "no entry follows it.", "Add one, or leave it out to use titer.yaml.");
  if (skipCompletedRuns && options.disableCache)
    throw inputError(
      { file: "--skip-completed-runs" },
      "with --disable-cache, completed runs would be paid for again.",
      "Remove one. To go on with an earlier --disable-cache, pass its --salt in its place.",
    );
  return { ...options, entries: [...entries, ...(runEntries === true ? [] : runEntries)], metrics: metric };
};
