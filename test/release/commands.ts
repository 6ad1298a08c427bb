// The commands and flags that a build offers.
import { succeed } from "../package/installed.ts";
import { folder } from "../support/folder.ts";
import { startTiter } from "./project.ts";

export interface Command {
  /** Like ["store", "gc"]. */
  path: string[];
  flags: { long: string; hidden: boolean }[];
}

/** Read from the release's own commander program, because --help leaves out what is hidden. */
export const commandsOf = async (release: string, program: string): Promise<Command[]> => {
  const script = `
    globalThis.TITER_RELEASE = { version: "0", code: "" };
    // The first release exports its program, and later ones export a function that makes it.
    const { createProgram, program = createProgram({}, () => () => {}) } = await import("./${program}");
    const walk = (command, path) => [
      { path, flags: command.options.map(({ long, hidden }) => ({ long, hidden })) },
      ...command.commands.flatMap((each) => walk(each, [...path, each.name()])),
    ];
    console.log(JSON.stringify(walk(program, [])));`;
  return JSON.parse(await succeed(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], release));
};

/** The name of a value is only a hint to the reader, so "<file...>" becomes "<...>". */
const unnamed = (term: string) => term.replace(/([<[])[^>\]]*?(\.\.\.)?([>\]])/g, "$1$2$3");

/** A line for the command's arguments, and for each subcommand, flag and choice in its help. */
const termsIn = (help: string) => {
  const [usage, ...entries] = help.split(/\n(?= {2}\S)/);
  return [
    unnamed(usage.split("\n")[0].replace(" [options]", "")),
    ...entries.flatMap((entry) => {
      const [term] = entry.trim().split(/\s{2,}/);
      const choices = /\(choices:([^)]*)/.exec(entry)?.[1].match(/"[^"]+"/g) ?? [];
      const name = term.startsWith("-") ? unnamed(term) : term.split(" ")[0];
      const spellings = name.split(", ");
      return [...spellings, ...choices.map((choice) => `${spellings.at(-1)} ${choice}`)];
    }),
  ];
};

/** Each line starts with its command. A hidden flag is tried, and its line says how the command took it. */
export const offeredBy = async (build: string, commands: Command[]) => {
  const dir = folder();
  const offered: string[] = [];
  for (const { path, flags } of commands) {
    const terms = termsIn((await startTiter(build, dir, [...path, "--help"])).stdout);
    for (const { long } of flags.filter(({ hidden }) => hidden)) {
      const { code, stderr } = await startTiter(build, dir, [...path, long]);
      terms.push(`${long} is ${stderr.includes("unknown option") ? "unknown" : "known"}, and exits with ${code}`);
    }
    offered.push(...terms.map((term) => `${["titer", ...path].join(" ")}: ${term}`));
  }
  return offered;
};
