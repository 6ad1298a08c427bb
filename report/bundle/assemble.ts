// Builds every file of a bundle. The same contents always give the same bytes, because `verify` assembles the bundle
// again and compares the two.

import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { prettyJson } from "../../base/versioned.ts";
import { type Blob, Blobs } from "../../cache/blobs.ts";
import type { StoreError } from "../../cache/errors.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { valuesOf } from "../../manifests/audit/values.ts";
import type { LeaderboardWithManifest } from "../leaderboard/aggregate.ts";
import { manuscriptFiles } from "../paper/manuscript.ts";
import { resultsCsv, resultsLatex, resultsMarkdown, valuesCsv } from "../paper/results-tables.ts";
import { instanceTable, tableAsCsv } from "../records/instance-table.ts";
import { type BagFiles, makeBag, putText } from "./bag.ts";
import { citationFile } from "./citation-file.ts";
import { CRATE_PATH, crate } from "./crate.ts";
import { HEAD_TO_HEAD_PATH, headToHeadCsv } from "./head-to-head.ts";
import {
  allResultsOf,
  type BundleContents,
  citedPath,
  INDEX_PATH,
  indexOf,
  instancesPath,
  manifestPath,
  valuesPath,
} from "./index-file.ts";
import { leaderboardFiles } from "./leaderboard.ts";
import { notices } from "./notices.ts";
import { readme } from "./readme.ts";
import { releasedReadme } from "./released-readme.ts";
import { asShown, includedFor } from "./sources.ts";
import { zenodoMetadata } from "./zenodo.ts";

/** The files that format 3 added. */
const publicationFiles = (
  contents: BundleContents,
  { board, file }: LeaderboardWithManifest,
): Effect.Effect<[string, Blob][], AuditError, Blobs> =>
  Effect.gen(function* () {
    const { put, putBytes } = yield* Blobs;
    const results = contents.results.map(asShown);
    const small = [
      ...(yield* manuscriptFiles({ board, results, headToHeads: contents.headToHeads })),
      { path: "README.md", content: readme(contents, file.aggregation.titer) },
      { path: "NOTICES.md", content: notices(contents) },
      { path: ".zenodo.json", content: prettyJson(zenodoMetadata(contents)) },
    ];
    const files: [string, Blob][] = [];
    for (const { path, content } of small) files.push([path, yield* putBytes(Buffer.from(content))]);
    for (const result of allResultsOf({ ...contents, results }).filter(({ text }) => text))
      files.push([
        instancesPath(result),
        yield* put(Stream.encodeText(tableAsCsv(instanceTable([result]), "under outputs/"))),
      ]);
    return files;
  });

/** The payload except for the RO-Crate, which describes these files. A bundle of format 1 has no leaderboard. */
export const payloadOf = (
  contents: BundleContents,
  leaderboard: LeaderboardWithManifest | undefined,
): Effect.Effect<BagFiles, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { results } = contents;
    const payload = new Map<string, Blob>();
    const write = (path: string, text: string): Effect.Effect<unknown, AuditError, Blobs> =>
      Effect.map(putText(text), (blob) => payload.set(path, blob));

    for (const result of allResultsOf(contents)) {
      for (const blob of includedFor(result)) payload.set(citedPath(blob), blob);
      yield* write(manifestPath(result.id), result.bytes.toString());
      yield* write(valuesPath(result.id), valuesCsv(result.manifest.metrics, yield* valuesOf(result.manifest)));
    }
    yield* write(INDEX_PATH, prettyJson(indexOf(contents)));
    yield* write("tables/results.csv", resultsCsv(results));
    if (contents.headToHeads?.length) yield* write(HEAD_TO_HEAD_PATH, yield* headToHeadCsv(contents));
    yield* write("tables/results.md", resultsMarkdown(results));
    yield* write("tables/results.tex", resultsLatex(results));
    const shown = results.map((result) => ({ ...asShown(result), date: contents.date }));
    if (leaderboard)
      yield* Stream.runForEach(leaderboardFiles(leaderboard, shown), ({ path, text }) => write(path, text));
    if (leaderboard && contents.format > 2)
      for (const [path, blob] of yield* publicationFiles(contents, leaderboard)) payload.set(path, blob);
    else yield* write("README.md", releasedReadme(contents));
    yield* write("CITATION.cff", citationFile(contents));
    return payload;
  });

/** Adds the files that describe a payload: the RO-Crate, and BagIt's tag files. */
export const bagAround = (contents: BundleContents, payload: BagFiles): Effect.Effect<BagFiles, StoreError, Blobs> =>
  Effect.flatMap(putText(prettyJson(crate(contents, payload))), (described) =>
    makeBag(new Map([...payload, [CRATE_PATH, described]]), contents.date),
  );

export const assemble = (
  contents: BundleContents,
  leaderboard: LeaderboardWithManifest,
): Effect.Effect<BagFiles, AuditError, Blobs> =>
  Effect.flatMap(payloadOf(contents, leaderboard), (payload) => bagAround(contents, payload));
