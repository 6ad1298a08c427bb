// The commands that list, draft and check benchmarks.
import type { Command } from "commander";
import { ACCESS_LEVELS } from "../../base/access.ts";
import { FORMATS } from "../../base/formats/table.ts";
import { ANSWER_FORMS, TASKS } from "../../stages/task.ts";
import { count } from "../values.ts";
import { among, repeated, reporting, UPDATE_SOURCES } from "./shared.ts";

const drafting = (): Promise<typeof import("../commands/drafting.ts")> => import("../commands/drafting.ts");

export const addDrafting = (program: Command): void => {
  reporting(program, "list", "List the benchmarks, metrics and models")
    .argument("[what]", "benchmarks, metrics, models, or one benchmark's name (default: all three lists)")
    .option("--category <name>", "only the benchmarks of this category")
    .addOption(among("--access <level>", "only the benchmarks with this access", ACCESS_LEVELS))
    .action(async (what, flags) => (await drafting()).listCommand(what, flags));
  reporting(program, "onboard", "Draft a benchmark file from real rows; asks on a terminal, and takes flags otherwise")
    .argument("<source>", "a file, folder, glob or URL, hf:OWNER/NAME, or github:OWNER/NAME/PATH")
    .option("--name <name>", "the benchmark's name (default: from the source's)")
    .option("-o, --output <folder>", "where to write it (default: benchmarks/NAME)")
    .addOption(among("--task <task>", "the kind of task", TASKS))
    .option("--input <fields>", "what the model is shown; may be repeated", repeated)
    .option("--options <fields>", "one field with all the options, or one for each, like A,B,C,D", repeated)
    .option("--answer <field>", "where the right answer is")
    .addOption(
      among("--answer-as <form>", "how it names an option: an index counts from 0, a number from 1", ANSWER_FORMS),
    )
    .option("--split <name>", "the split to score (default: test, if it has labels)")
    .option("--split-field <field>", "the field that names each row's split")
    .option("--config <name>", "a Hugging Face dataset's config")
    .option("--files <glob>", "the files to read in a folder or an archive")
    .addOption(among("--format <format>", "the files' format (default: found from each file)", FORMATS))
    .option("--sheet <name>", "a workbook's sheet")
    .option("--header-row <n>", "the row that names the columns", count)
    .option("--records <path>", "the path to the rows in a JSON file, like exams.*.data")
    .option("--media-source <path>", "the folder or archive with the images, audio or video that cells name")
    .option("--instructions <text>", "what to tell the model before each question")
    .option("--prompt-file <file>", "the prompt's exact wording, with {field} slots")
    .option("--prompt-source <citation>", "where that wording is from")
    .option("--judge <model>", "a judge for an open-ended task; may be repeated", repeated)
    .option("--dimension <name>", "a quality for the judges to rate; may be repeated", repeated)
    .addOption(among("--access <level>", "who may see its text", ACCESS_LEVELS))
    .option("-y, --yes", "take the proposals without asking")
    .action(async (source, flags) => (await drafting()).onboardCommand(source, flags));
  reporting(program, "check", "Check a benchmark and print a few of its prompts; calls no model")
    .argument("[benchmark...]", "its name or file, with any arguments (default: those of the runs in titer.yaml)")
    .option("--show <n>", "how many prompts to print", (text) => (text === "0" ? 0 : count(text)), 3)
    .option("--offline", "download nothing")
    .option("--update-sources", UPDATE_SOURCES)
    .action(async (entries, flags) => (await drafting()).checkCommand(entries, flags));
};
