// Loads the bundles from V8's bytecode for them, which halves the start-up. Node 20 has no such cache of its own.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { orNothing, writeWhole } from "./files.ts";
import { withUsualFlags } from "./heap.ts";

export type Require = (id: string) => unknown;

/** In a longer command V8 has dropped the bytecode that only the start needs. */
const MOST_SECONDS = 5;

const save = (script: Script, path: string): void => {
  mkdirSync(dirname(path), { recursive: true });
  writeWhole(
    path,
    withUsualFlags(() => script.createCachedData()),
  );
};

/** Bytecode holds only the functions that ran, and V8 checks only its source's length. So `tag` names the command and the code. */
export const bundleLoader = (tag: string): Require => {
  const loaded = new Map<string, unknown>();

  const compiled = (id: string): unknown => {
    const [filename, path] = [join(__dirname, id), join(__dirname, "bytecode", `${id}-${tag}`)];
    const cachedData = orNothing(() => readFileSync(path));
    const source = `(function (module, exports, require, __filename) {${readFileSync(filename, "latin1")}\n})`;
    const script = withUsualFlags(() => new Script(source, { filename, ...(cachedData && { cachedData }) }));
    if (cachedData === undefined || script.cachedDataRejected)
      process.once(
        "exit",
        (code) => code === 0 && process.uptime() < MOST_SECONDS && orNothing(() => save(script, path)),
      );
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, load, filename);
    return module.exports;
  };

  const load: Require = (id) => {
    if (!loaded.has(id)) loaded.set(id, id.endsWith(".bundle.js") ? compiled(id) : require(id));
    return loaded.get(id);
  };
  return load;
};
