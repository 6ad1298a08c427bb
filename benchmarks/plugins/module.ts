// Compiles the module of a plug-in or an application, and runs a plug-in's. The code that runs is compiled from the same bytes that are hashed for the
// cache key, so an edit can't slip in between.
import { readFileSync, realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as Effect from "effect/Effect";
import { type BuildFailure, type Plugin as BuildPlugin, build, type Loader, transform } from "esbuild";
import { attempt } from "../../base/attempt.ts";
import { sortedEntries } from "../../base/collections.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { importNatively } from "../../base/native-import.ts";
import { isFile, pathFrom, type UserFile, userFile } from "../../base/user-file.ts";
import type { Plugin } from "../../stages/plugin.ts";

interface CompiledModule extends Pick<Plugin, "files" | "packages"> {
  readonly code: string;
}

/** An application may read any file, and declares those under `depends_on`. A plug-in's key must cover all it reads. */
type ModuleKind = "plug-in" | "application";

export interface PluginModule extends Pick<Plugin, "files" | "packages"> {
  readonly exports: Readonly<Record<string, unknown>>;
}

export interface Folders {
  readonly root: string;
  readonly cwd: string;
  /** The folder in which to look for installed packages. By default, the search starts at the module. */
  readonly packagesFrom?: string;
}

/** The name and version in the nearest package.json at or above a folder. */
const packageVersionAt = (path: string): string | undefined => {
  const manifest = join(path, "package.json");
  const stated = isFile(manifest) ? parseJson(readFileSync(manifest, "utf8")) : undefined;
  if (isObject(stated) && stated.name && stated.version) return `${stated.name}@${stated.version}`;
  return dirname(path) === path ? undefined : packageVersionAt(dirname(path));
};

/** Marks the recorder's own calls to `resolve`, which would otherwise call the recorder again. */
const NESTED = "nested";

/** Bundling puts all files in one, so a file that finds others from its own location is told where it really is. */
const withOwnLocation = async (path: string, contents: Buffer): Promise<Buffer | string> => {
  const loader = /^\.[cm]?([jt]sx?)$/.exec(extname(path))?.[1] as Loader | undefined;
  if (!loader || !/import\.meta|__dirname|__filename/.test(contents.toString())) return contents;
  const [file, folder, url] = [JSON.stringify(path), JSON.stringify(dirname(path)), pathToFileURL(path).href];
  const define = {
    "import.meta.url": JSON.stringify(url),
    "import.meta.filename": file,
    "import.meta.dirname": folder,
    __filename: file,
    __dirname: folder,
  };
  // If the file doesn't compile, the build itself reports where.
  return transform(contents, { loader, define }).then(
    ({ code }) => code,
    () => contents,
  );
};

/**
 * An esbuild plug-in that records each local file as it is read, and each package's version. A package is not bundled,
 * because it may have native code.
 */
const recorder = (
  files: Map<string, Buffer>,
  packages: Set<string>,
  { packagesFrom }: Folders,
  moduleKind: ModuleKind,
): BuildPlugin => ({
  name: "recorder",
  setup: (builder): void => {
    builder.onResolve({ filter: /^[^.]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData === NESTED || isAbsolute(path) || isBuiltin(path)) return undefined;
      const found = await builder.resolve(path, { kind, resolveDir: packagesFrom ?? resolveDir, pluginData: NESTED });
      if (found.errors.length > 0 || !/[\\/]node_modules[\\/]/.test(found.path)) return undefined;
      packages.add(packageVersionAt(dirname(found.path)) ?? path);
      return { path: kind === "require-call" ? found.path : pathToFileURL(found.path).href, external: true };
    });
    builder.onLoad({ filter: /./, namespace: "file" }, async ({ path }) => {
      const contents = readFileSync(path);
      files.set(path, contents);
      if (moduleKind === "application") return { contents: await withOwnLocation(path, contents), loader: "default" };
      if (/\bcreateRequire\b/.test(contents.toString()))
        return {
          errors: [
            {
              text: `${basename(path)} uses createRequire, which hides files from the key; use import, or require as it is`,
            },
          ],
        };
      return { contents, loader: "default" };
    });
  },
});

const compileError = (file: UserFile, { root, cwd }: Folders, kind: ModuleKind, cause: unknown): InputError => {
  const [first] = (cause as Partial<BuildFailure>).errors ?? [];
  const at = first?.location;
  return inputError(
    at
      ? { file: userFile(resolve(root, at.file), cwd).shown, line: at.line, column: at.column + 1 }
      : { file: file.shown },
    `the ${kind} doesn't compile (${first?.text ?? messageOf(cause)}).`,
    "Fix it.",
  );
};

export const compileModule = (
  file: UserFile,
  folders: Folders,
  kind: ModuleKind,
): Effect.Effect<CompiledModule, InputError> =>
  Effect.gen(function* () {
    const [read, packages] = [new Map<string, Buffer>(), new Set<string>()];
    const url = JSON.stringify(pathToFileURL(file.path).href);
    const { outputFiles } = yield* attempt(
      () =>
        build({
          entryPoints: [file.path],
          absWorkingDir: folders.root,
          bundle: true,
          write: false,
          format: "esm",
          platform: "node",
          target: `node${process.versions.node}`,
          // The project's tsconfig.json is ignored, as it could change the code without changing the cache key.
          tsconfigRaw: {},
          loader: { ".md": "text", ".csv": "text" },
          define: { "import.meta.url": url },
          banner: { js: `const require = (await import("node:module")).createRequire(${url});` },
          logLevel: "silent",
          plugins: [recorder(read, packages, folders, kind)],
        }),
      (cause) => compileError(file, folders, kind, cause),
    );
    const code = `${outputFiles[0]?.text}\n//# sourceURL=${encodeURI(file.shown)}`;
    const root = realpathSync(folders.root);
    const [entry, ...imports] = [...read].map(([path, bytes]) => ({
      ...userFile(path, folders.cwd),
      cited: pathFrom(root, path),
      bytes,
      text: bytes.toString(),
    }));
    if (entry === undefined) return yield* compileError(file, folders, kind, "it was not read");
    return {
      code,
      files: [
        entry,
        ...sortedEntries(Object.fromEntries(imports.map((each) => [each.cited, each]))).map(([, each]) => each),
      ],
      packages: [...packages].sort(),
    };
  });

export const loadModule = (file: UserFile, folders: Folders): Effect.Effect<PluginModule, InputError> =>
  Effect.gen(function* () {
    const { code, ...sources } = yield* compileModule(file, folders, "plug-in");
    const loaded = yield* attempt(
      (): Promise<Record<string, unknown>> =>
        importNatively(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`),
      (cause) =>
        inputError(
          { file: file.shown },
          `the plug-in failed as it loaded (${messageOf(cause).replace(/data:\S+/g, "it")}).`,
          "Fix it.",
        ),
    );
    // A CommonJS module's exports arrive as the default export.
    return { ...sources, exports: { ...(isObject(loaded.default) && loaded.default), ...loaded } };
  });
