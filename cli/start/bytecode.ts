// Loads the bundles from V8 bytecode that an earlier command cached, which halves the start-up time.
// It is written by hand because Node 20 has no compile cache of its own.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { withDefaultFlags } from "./heap.ts";

type Require = (id: string) => unknown;

/** Only a short command saves its bytecode. During a longer one, V8 discards the bytecode that only start-up needs. */
const MAX_SECONDS = 5;

/** The cache may be unusable, as on a full or read-only disk. The command then only starts more slowly. */
const ignoringErrors = <A>(action: () => A): A | undefined => {
  try {
    return action();
  } catch {
    return undefined;
  }
};

const CHECKSUM_BYTES = 4;

/** V8 runs bytecode without checking it, and crashes if it is damaged. So each file ends with a checksum. */
const checksumOf = (bytecode: Buffer, path: string): Buffer => {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(bytecode, crc32(basename(path))));
  return checksum;
};

const readIfSound = (path: string): Buffer | undefined => {
  const stored = readFileSync(path);
  const bytecode = stored.subarray(0, -CHECKSUM_BYTES);
  return checksumOf(bytecode, path).equals(stored.subarray(-CHECKSUM_BYTES)) ? bytecode : undefined;
};

/** The file gets its name only when it is complete, so that no other command reads a part of it. */
const save = (script: Script, path: string): void => {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}-${Math.random()}`;
  try {
    const bytecode = withDefaultFlags(() => script.createCachedData());
    writeFileSync(temporary, Buffer.concat([bytecode, checksumOf(bytecode, path)]), { flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
};

/**
 * `tag` goes into the name of each cache file. It must name the command, because bytecode holds only the functions
 * that ran. It must also name the release, because V8 checks only the length of the source that the bytecode is for.
 */
export const bundleLoader = (tag: string): Require => {
  const loaded = new Map<string, unknown>();

  const compileAndRun = (id: string): unknown => {
    const [filename, path] = [join(__dirname, id), join(__dirname, "bytecode", `${id}-${tag}`)];
    const cachedData = ignoringErrors(() => readIfSound(path));
    const source = `(function (module, exports, require, __filename) {${readFileSync(filename, "latin1")}\n})`;
    const script = withDefaultFlags(() => new Script(source, { filename, ...(cachedData && { cachedData }) }));
    if (cachedData === undefined || script.cachedDataRejected)
      process.once(
        "exit",
        (code) => code === 0 && process.uptime() < MAX_SECONDS && ignoringErrors(() => save(script, path)),
      );
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, load, filename);
    return module.exports;
  };

  const load: Require = (id) => {
    if (!loaded.has(id)) loaded.set(id, id.endsWith(".bundle.js") ? compileAndRun(id) : require(id));
    return loaded.get(id);
  };
  return load;
};
