// Declares the commands that start a project and add benchmarks to it.
import type { Command } from "commander";
import { ACCESS_LEVELS } from "../../base/access.ts";
import { FORMATS } from "../../base/formats/table.ts";
import { EXAMPLES, type Example } from "../../jobs/init.ts";
import { ANSWER_FORMS, TASKS } from "../../stages/task.ts";
import { collect, parseCount } from "../flag-values.ts";
import { type ActionLoader, choiceOption, commandWithJson, UPDATE_SOURCES_HELP } from "./shared.ts";

const EXAMPLE_SUMMARIES: Readonly<Record<Example, string>> = {
  starter: "Two small benchmarks, to learn the loop of edit, status and run",
  tasks: "One benchmark of each kind, and plug-ins",
  paper: "A LaTeX manuscript whose numbers come from the results",
  rag: "A retrieval application that is scored in place of a model",
  jury: "A biased jury, and a sheet of ratings that corrects it",
  dialogue: "Conversations of several turns, with a simulated patient",
  agent: "A model that calls tools to query a patient database",
};

const EXAMPLES_HELP = [
  "",
  "Examples:",
  ...EXAMPLES.map((name) => `  ${name.padEnd(10)}${EXAMPLE_SUMMARIES[name]}`),
].join("\n");

export const addSetUpCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Set up a study:");
  program
    .command("init")
    .description("Write an example project that runs as it is")
    .argument("[dir]", "where to write it", ".")
    .addOption(choiceOption("--example <name>", "which project", EXAMPLES).default("starter"))
    .addHelpText("after", EXAMPLES_HELP)
    .action(lazily(async () => (await import("../commands/init.ts")).initCommand));
  commandWithJson(program, "list", "List the benchmarks, metrics and models")
    .argument("[what]", "benchmarks, metrics, models, or one benchmark's name (default: all three lists)")
    .option("--category <name>", "only the benchmarks of this category")
    .addOption(choiceOption("--access <level>", "only the benchmarks with this access", ACCESS_LEVELS))
    .action(lazily(async () => (await import("../commands/list.ts")).listCommand));
  commandWithJson(program, "onboard", "Draft a benchmark from your data, by questions or from flags")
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
    .action(lazily(async () => (await import("../commands/onboard.ts")).onboardCommand));
  commandWithJson(program, "copy", "Copy a catalog benchmark into a file that you can edit")
    .argument("<name>", "its name, with any arguments, like med_dialog:subset=icliniq")
    .argument(
      "[dir]",
      "where to write benchmark.yaml; the copy takes this folder's name (default: benchmarks/NAME_copy)",
    )
    .action(lazily(async () => (await import("../commands/copy.ts")).copyCommand));
  commandWithJson(program, "check", "Check a benchmark and show its prompts; calls no model")
    .argument("[benchmark...]", "its name or file, with any arguments (default: those of the runs in titer.yaml)")
    .option("--show <n>", "how many prompts to print", (text) => (text === "0" ? 0 : parseCount(text)), 3)
    .option("--offline", "download nothing")
    .option("--update-sources", UPDATE_SOURCES_HELP)
    .action(lazily(async () => (await import("../commands/check.ts")).checkCommand));
  commandWithJson(program, "fetch", "Download what runs need, for a machine with no network")
    .argument("[entry...]", "a benchmark's name or file, with any arguments (default: the runs in titer.yaml)")
    .requiredOption("-o, --output <folder>", "the folder for TITER_MIRROR to name; what it already has stays")
    .option("--metric <name>", "also the weights that this metric needs; may be repeated", collect)
    .option("--update-sources", UPDATE_SOURCES_HELP)
    .option("--include-text", "include the remote data of gated and private benchmarks")
    .action(lazily(async () => (await import("../commands/fetch.ts")).fetchCommand));
};
