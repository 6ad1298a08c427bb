// Resolves the source that was given to `titer onboard`, and gives it in the form that a benchmark file declares.
import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { isFile, isOutside, pathFrom } from "../../base/user-file.ts";
import { listed, quoted, suggestion } from "../../base/wording.ts";
import { fileNameOf } from "../../benchmarks/data-sources.ts";
import { findData, similarFile } from "../../benchmarks/find-files.ts";
import type { SourceEntry } from "../../benchmarks/schema/benchmark-file.ts";
import type { Project } from "../../project/project.ts";
import { remoteFrom } from "../../stages/download/address.ts";
import { describeDataset } from "../../stages/download/hub-dataset.ts";
import type { Remote, Source } from "../../stages/download/source.ts";
import { nameOf } from "../../stages/download/source.ts";

export interface ResolvedSource {
  /** The default name for the benchmark. */
  readonly name: string;
  readonly fileName: string;
  /** The splits of a Hugging Face dataset, which are fetched separately. Empty for any other source. */
  readonly splits: readonly string[];
  readonly sourceOf: (split: string | undefined) => Source;
  /** The `source` entry for a benchmark file in `folder`. */
  readonly entryFrom: (folder: string) => SourceEntry;
}

const entryOf = (remote: Remote): SourceEntry => {
  switch (remote.kind) {
    case "url":
      return { url: remote.urls[0] };
    case "github":
      return {
        github: remote.repository,
        ...(remote.revision && { revision: remote.revision }),
        ...(remote.path && { path: remote.path }),
      };
    case "huggingface":
      return {
        huggingface: remote.repository,
        ...(remote.config && { config: remote.config }),
        ...(remote.revision && { revision: remote.revision }),
      };
    case "google_drive":
      return { google_drive: remote.id };
    case "codalab":
      return { codalab: remote.bundle, ...(remote.path && { path: remote.path }) };
  }
};

const nameFrom = (path: string): string => {
  const last = path.split("/").findLast((step) => step !== "" && !/[*?[\]{}]|^\.+$/.test(step)) ?? "";
  return (
    last
      .replace(/(\.\w+)?(\.gz)?$/, "")
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "_")
      .replace(/^_|_$/g, "") || "benchmark"
  );
};

/**
 * The path to write in a benchmark file. It is relative for data inside the project or the benchmark's folder, so that
 * they can be moved together. Otherwise it is absolute.
 */
export const portablePath = (path: string, folder: string, { root }: Project): string =>
  isOutside(pathFrom(root, path)) && isOutside(pathFrom(folder, path)) ? path : pathFrom(folder, path) || ".";

const resolveHubConfig = (
  remote: Extract<Remote, { kind: "huggingface" }>,
  asked: string | undefined,
  { env }: Project,
): Effect.Effect<{ remote: Remote; splits: readonly string[] }, InputError> =>
  Effect.gen(function* () {
    const configs = yield* describeDataset(remote.repository, remote.revision, env);
    const names = configs.map(({ config }) => config);
    const wanted = asked ?? remote.config;
    const found = configs.find(({ config, isDefault }) =>
      wanted === undefined ? isDefault || configs.length === 1 : config === wanted,
    );
    if (found === undefined)
      return yield* wanted === undefined
        ? inputError({}, `${remote.repository} has several configs: ${listed(names, 30)}.`, "Pick one with --config.")
        : inputError(
            { file: "--config" },
            `${remote.repository} has no config ${quoted(wanted)}.`,
            suggestion(wanted, names),
          );
    return { remote: { ...remote, config: found.config }, splits: found.splits };
  });

export const resolveSource = (
  typed: string,
  { config, files }: { readonly config?: string | undefined; readonly files?: string | undefined },
  project: Project,
): Effect.Effect<ResolvedSource, InputError> =>
  Effect.gen(function* () {
    const { cwd } = project;
    const picked = files === undefined ? {} : { files };
    const named = existsSync(resolve(cwd, typed)) ? undefined : remoteFrom(typed);
    if (named === undefined) {
      const path = resolve(cwd, typed);
      if (!existsSync(path) && !/[*?[\]{}]/.test(typed))
        return yield* inputError(
          { file: typed },
          "there is no such file or folder.",
          similarFile(path) ?? "Give a path, a URL, hf:OWNER/NAME or github:OWNER/NAME/PATH.",
        );
      const found = yield* findData(typed, { path: resolve(cwd, "_"), shown: typed }, cwd, {});
      return {
        name: nameFrom(pathFrom("/", path)),
        fileName: isFile(path) ? posix.basename(pathFrom("/", path)) : "",
        splits: [],
        sourceOf: (): Source => ({ ...found, digest: undefined, place: {} }),
        entryFrom: (folder: string): SourceEntry => ({ path: portablePath(path, folder, project), ...picked }),
      };
    }
    const { remote, splits } =
      named.kind === "huggingface"
        ? yield* resolveHubConfig(named, config, project)
        : { remote: named.kind === "github" ? { ...named, files } : named, splits: [] };
    const entry = { ...entryOf(remote), ...picked };
    return {
      name: nameFrom(fileNameOf(entry) || (entry.github ?? entry.huggingface ?? "")),
      fileName: fileNameOf(entry),
      splits,
      sourceOf: (split = ""): Source => {
        const origin = remote.kind === "huggingface" ? { ...remote, split } : remote;
        return { origin, shown: nameOf(origin), cited: nameOf(origin), digest: undefined, place: {} };
      },
      entryFrom: (): SourceEntry => entry,
    };
  });
