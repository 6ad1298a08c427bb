// A project's Python: the interpreter that it names, and the modules that define its HELM run specs.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ProjectFile } from "./project-file.ts";

export interface PythonFlags {
  readonly python?: string | undefined;
  readonly plugins?: readonly string[] | undefined;
  readonly offline?: boolean | undefined;
  readonly locked?: boolean | undefined;
  readonly updateSources?: boolean | undefined;
  readonly shard?: object | undefined;
}

export interface Python {
  /** A path, or a name to look up on PATH. Without one, Titer starts no Python. */
  readonly interpreter: string | undefined;
  /** Absolute paths, and names of modules. */
  readonly plugins: readonly string[];
  readonly flags: PythonFlags;
  /** Set for a command that only shows results. It uses what Python gave earlier, and never starts it. */
  readonly onlyLooks?: boolean;
  /** The scenarios that this command has built. `--update-sources` builds each of them only once. */
  readonly built: Set<string>;
}

export const isPythonModule = (plugin: string): boolean => plugin.endsWith(".py");

const hasFolder = (path: string): boolean => /[/\\]/.test(path);

/** A flag's path starts from the working folder, and the project file's from its own. */
export const pythonOf = (
  file: ProjectFile | undefined,
  { root, cwd }: { readonly root: string; readonly cwd: string },
  flags: PythonFlags,
): Python => {
  const [typed, folder] = flags.python === undefined ? [file?.python, root] : [flags.python, cwd];
  const isPath = (plugin: string): boolean =>
    isPythonModule(plugin) || hasFolder(plugin) || existsSync(resolve(cwd, plugin));
  const plugins = [
    ...(file?.plugins ?? []).filter(isPythonModule).map((plugin) => resolve(root, plugin)),
    ...(flags.plugins ?? []).map((plugin) => (isPath(plugin) ? resolve(cwd, plugin) : plugin)),
  ];
  return {
    interpreter: typed !== undefined && hasFolder(typed) ? resolve(folder, typed) : typed,
    plugins: [...new Set(plugins)],
    flags,
    built: new Set(),
  };
};
