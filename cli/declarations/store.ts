// Declares `titer store` and its subcommands.
import type { Command } from "commander";
import { type ActionLoader, commandWithJson } from "./shared.ts";

export const addStoreCommands = (program: Command, lazily: ActionLoader): void => {
  program.commandsGroup("Maintain:");
  const store = program.command("store").description("Look after the store of the replies that you paid for");

  commandWithJson(store, "stats", "Say what the store holds").action(
    lazily(async () => (await import("../commands/store.ts")).statsCommand),
  );
  commandWithJson(store, "fsck", "Check every blob and reply for damage").action(
    lazily(async () => (await import("../commands/store.ts")).fsckCommand),
  );
  commandWithJson(store, "gc", "Remove outputs that no manifest cites; never a reply")
    .option("--forget-deleted", "also those of manifests that are not in this project's results/")
    .action(lazily(async () => (await import("../commands/store.ts")).gcCommand));
  commandWithJson(store, "add", "Copy files in, to be found by their digests")
    .argument("<path...>", "files or folders")
    .action(lazily(async () => (await import("../commands/store.ts")).addCommand));
  commandWithJson(store, "push", "Send the remote store the replies that it lacks")
    .argument("[benchmark...]", "their names (default: all that this project declares)")
    .action(lazily(async () => (await import("../commands/store.ts")).pushCommand));
  commandWithJson(store, "pull", "Fetch the replies that only the remote store has")
    .argument("[benchmark...]", "their names (default: this project's, and the catalog's public ones)")
    .action(lazily(async () => (await import("../commands/store.ts")).pullCommand));
  commandWithJson(store, "purge", "Delete a benchmark's text and paid replies for good")
    .argument("<benchmark>", "its name")
    .option("-y, --yes", "don't ask")
    .option("--remote", "also delete its replies from the remote store, for everyone")
    .action(lazily(async () => (await import("../commands/store.ts")).purgeCommand));
};
