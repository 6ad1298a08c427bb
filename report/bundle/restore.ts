// Writes a bundled benchmark's files into a project. They go under benchmarks/ and nowhere else, and files with unsafe
// paths are renamed.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { portableName } from "../../base/escaping.ts";
import type { KeyPath } from "../../base/schema-issue.ts";
import { unwritable, userFile } from "../../base/user-file.ts";
import { parseYaml } from "../../base/yaml-file.ts";
import { fillArguments } from "../../benchmarks/arguments.ts";
import { attachedFiles } from "../../benchmarks/attached.ts";
import { isLocal, readsNames, writtenSources } from "../../benchmarks/data-sources.ts";
import { readDefinition } from "../../benchmarks/definition.ts";
import { swapTables } from "../../benchmarks/perturbations.ts";
import type { BenchmarkFile } from "../../benchmarks/schema/benchmark-file.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { digestOf } from "../../cache/digest.ts";
import type { Project } from "../../project/project.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";
import type { Benchmark } from "../../stages/run-spec.ts";

type FileContent = { readonly copyOf: string } | { readonly bytes: Buffer };

/** The files to write into the benchmark's new folder. The benchmark file comes first. */
type RestoredFiles = readonly (readonly [path: string, content: FileContent])[];

const SAFE_ENDING =
  /\.(csv|tsv|txt|md|ya?ml|json|jsonl|ndjson|xlsx|parquet|zip|tar|tgz|dat|log|xml|sqlite|feather|docx)(\.gz)?$/i;

/** These paths come from the bundle and are not trusted. One is kept only if it can only name data or a template. */
const isSafePath = (path: string): boolean =>
  SAFE_ENDING.test(path) &&
  path.split("/").every((part) => part === portableName(part) && part.toLowerCase() !== PROJECT_FILE);

/** A file that the benchmark file refers to, with the key that names it and the parts of a safe name for it. */
interface ReferencedFile {
  readonly key: KeyPath;
  readonly written: string;
  readonly stem: string;
  readonly ending: string;
  /** Undefined for a source that this run didn't read. */
  readonly copyOf: string | undefined;
}

/** A folder or a glob was stored as a tar file. Other files are recognised by their content, so any ending will do. */
const endingOf = (written: string): string =>
  /[*?[\]]/.test(written) ? ".tar" : (SAFE_ENDING.exec(written)?.[0] ?? ".dat");

const referencedFiles = (value: BenchmarkFile, benchmark: Benchmark): ReferencedFile[] => {
  const { sources, template, responseSchema, jury, placeOf } = benchmark;
  const { media_source, metric_source, prompt_file, response_schema, metrics = [] } = value;
  const media =
    media_source === undefined
      ? []
      : [{ entry: typeof media_source === "string" ? { path: media_source } : media_source, key: ["media_source"] }];
  const data = [
    ...writtenSources(value),
    ...media,
    ...(metric_source ? [{ entry: metric_source, key: ["metric_source"] }] : []),
    ...attachedFiles(value),
    ...swapTables(value),
  ]
    .filter(({ entry }) => isLocal(entry))
    .map(({ entry: { path = "" }, key }, index): ReferencedFile => {
      const origin = sources.find(({ place }) => isDeepStrictEqual(place, placeOf(...key)))?.origin;
      const isBare =
        key[0] === "dataset_file" ||
        key[0] === "metrics" ||
        key[0] === "perturbations" ||
        (key[0] === "media_source" && typeof media_source === "string");
      return {
        key: isBare ? key : [...key, "path"],
        written: path,
        stem: index === 0 ? "data" : `data-${index + 1}`,
        ending: readsNames(value) && isSafePath(posix.basename(path)) ? `/${posix.basename(path)}` : endingOf(path),
        copyOf: origin?.kind === "file" ? origin.file.path : undefined,
      };
    });
  const templates = [
    { key: ["prompt_file"], written: prompt_file, stem: "prompt", copyOf: template.path },
    {
      key: ["response_schema"],
      written: typeof response_schema === "string" ? response_schema : undefined,
      stem: "schema",
      copyOf: responseSchema?.path,
    },
    ...metrics.map((entry, index) => ({
      key: ["metrics", index, "prompt_file"],
      written: entry.prompt_file,
      stem: "judge",
      copyOf: jury?.template.path,
    })),
  ];
  return [
    ...data,
    ...templates.flatMap(({ written, ...rest }) =>
      written === undefined ? [] : [{ ...rest, written, ending: ".txt" }],
    ),
  ];
};

/**
 * Keeps the benchmark's own paths if they are all safe. The benchmark file then keeps its digest, and results keep
 * their ids. Otherwise the files are renamed, and the benchmark file is edited to match.
 */
const restoredFilesOf = (benchmark: Benchmark): Effect.Effect<RestoredFiles, InputError> =>
  Effect.map(readDefinition(benchmark.file), ({ file, value }) => {
    const { cited } = benchmark.file;
    const referenced = referencedFiles(value, benchmark);
    const pathOf = (written: string): string => posix.normalize(fillArguments(written, benchmark.arguments));
    const copies = (paths: readonly string[]): RestoredFiles =>
      referenced.flatMap(({ copyOf }, index) =>
        copyOf === undefined ? [] : [[pathOf(paths[index] ?? ""), { copyOf }] as const],
      );

    const own = referenced.map(({ written }) => written);
    const paths = [cited, ...own.map(pathOf)];
    const clash =
      new Set(paths.map((path) => path.toLowerCase())).size < new Set(paths).size || own.map(pathOf).includes(cited);
    if (!clash && paths.every(isSafePath) && !cited.includes("/"))
      return [[cited, { bytes: file.bytes }], ...copies(own)];

    // A file's name keeps its arguments if that is safe, so that runs with different values can share one folder.
    const withArguments = referenced.map(
      ({ written, stem, ending }) => [stem, ...(written.match(/\$\{\w+\}/g) ?? [])].join("-") + ending,
    );
    const keepsArguments = withArguments
      .map(pathOf)
      .every((path) => isSafePath(path) && path.split("/").length <= 2 && path.split("/")[0] !== "..");
    const renamed = keepsArguments ? withArguments : referenced.map(({ stem, ending }) => stem + ending);
    const document = parseYaml(file.text);
    for (const [index, { key }] of referenced.entries()) document.setIn(key, renamed[index]);
    // Several metrics may be attached from one file.
    for (const [index, { attached }] of (value.metrics ?? []).entries())
      if (attached) document.setIn(["metrics", index, "attached", "file"], renamed[own.indexOf(attached.file)]);
    for (const name of keepsArguments ? [] : Object.keys(value.arguments ?? {}))
      document.setIn(["arguments", name], { values: [benchmark.arguments[name]] });
    return [["benchmark.yaml", { bytes: Buffer.from(document.toString()) }], ...copies(renamed)];
  });

const hasContent = (path: string, content: FileContent): boolean =>
  existsSync(path) &&
  digestOfFile(path) === ("bytes" in content ? digestOf(content.bytes) : digestOfFile(content.copyOf));

/**
 * Gives the path of the restored benchmark file, relative to the project. If its folder already holds different files,
 * they are left alone and a numbered folder is used.
 */
export const restoreBenchmark = (project: Project, benchmark: Benchmark): Effect.Effect<string, InputError> =>
  Effect.flatMap(restoredFilesOf(benchmark), (layout) =>
    attempt(
      (): string => {
        for (let copy = 1; ; copy++) {
          const relativeFolder = `benchmarks/${portableName(benchmark.name)}${copy > 1 ? `-${copy}` : ""}`;
          const folder = join(project.root, relativeFolder);
          const benchmarkFile = `${relativeFolder}/${layout[0]?.[0]}`;
          const missing = layout.filter(([path, content]) => !hasContent(join(folder, path), content));
          // A folder with the same benchmark file is reused, so that it can gain the data of another split or argument.
          if (existsSync(folder) && missing.some((file) => file === layout[0] || existsSync(join(folder, file[0]))))
            continue;
          if (!existsSync(folder)) {
            const isPublic = benchmark.access === "public";
            mkdirSync(dirname(folder), { recursive: true });
            mkdirSync(folder, isPublic ? {} : { mode: 0o700 });
            if (!isPublic) writeFileSync(join(folder, ".gitignore"), "*\n");
          }
          for (const [path, content] of missing) {
            mkdirSync(dirname(join(folder, path)), { recursive: true });
            if ("bytes" in content) writeFileSync(join(folder, path), content.bytes);
            else copyFileSync(content.copyOf, join(folder, path));
          }
          return benchmarkFile;
        }
      },
      (cause) => unwritable(userFile(join(project.root, "benchmarks"), project.cwd), cause),
    ),
  );
