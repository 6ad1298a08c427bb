// What the declarations of commands have in common: the type of an action, and flags that several of them take.
import { type Command, Option } from "commander";
import type { CommandContext } from "../context.ts";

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
export const SUITE_HELP = 'the folder under results/ (default: titer.yaml\'s, or "default")';
export const ID_HELP = "a run's name or a part of it, NAME@TAG, or the start of a result's id";
export const TAG_HELP = "use the results and the leaderboard that this tag names";
export const INCLUDE_TEXT_HELP = "include the text of benchmarks that are not marked public";
export const UPDATE_SOURCES_HELP = "fetch remote sources again, and pin what they hold now";
export const MAX_COST_HELP = "the most that this command may spend, in dollars";
export const THREADS_HELP = "the most calls in flight to each server (default: 4)";
export const SCHEMA_PATH_HELP = "lay the tables out from a HELM schema file";
export const LOCAL_PATH_HELP =
  "the folder of HELM's deployments that the runs used, to tell if they are stale (default: prod_env)";

export const choiceOption = (flag: string, description: string, choices: readonly string[]): Option =>
  new Option(flag, description).choices(choices);

/** Adds a command that can print its result as JSON. */
export const commandWithJson = (parent: Command, name: string, description: string): Command =>
  parent.command(name).description(description).option("--json", "print one JSON document");
