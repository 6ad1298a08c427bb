// Puts the `titer` program together. declarations/ has each command's arguments, flags and help text, grouped by job.
// A command's code is in commands/ and is imported only when it runs, so that --help and --version start quickly.
import { Command, Help } from "commander";
import { thisRelease } from "../pipeline/release.ts";
import type { CommandContext } from "./context.ts";
import { addAnalysisCommands, addPublishingCommands, addReviewCommands } from "./declarations/results.ts";
import { addRunCommands, addTrackingCommands } from "./declarations/run.ts";
import { addSetUpCommands } from "./declarations/set-up.ts";
import type { ActionLoader } from "./declarations/shared.ts";
import { addStoreCommands } from "./declarations/store.ts";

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
      // With names alone, each summary fits on one line. A command's own help gives its arguments.
      subcommandTerm: (command) => command.name(),
    })
    .showHelpAfterError("Add --help to see what it takes.")
    .addHelpText(
      "after",
      `\nTo start: "titer init study", then "titer run" in that folder.\nThe manual is in the package's docs folder.`,
    )
    .exitOverride();
  addSetUpCommands(program, lazily);
  addRunCommands(program, lazily);
  addTrackingCommands(program, lazily);
  addAnalysisCommands(program, lazily);
  addPublishingCommands(program, lazily);
  addReviewCommands(program, lazily);
  addStoreCommands(program, lazily);
  program.helpCommand("help [command]", "Show a command's arguments and flags");
  return program;
};
