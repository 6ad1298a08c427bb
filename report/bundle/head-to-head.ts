// A bundle's head-to-head comparisons. It holds each one whose two results are both in it.
import * as Effect from "effect/Effect";
import { csvLine } from "../../base/escaping.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { comparedAmong, winsAndLossesOf } from "../../manifests/audit/head-to-head.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { BundleContents, BundledResult } from "./index-file.ts";
import { showsText } from "./sources.ts";

/** A comparison quotes both results, so the bundle holds its text only if it holds all of theirs. */
export const bundledHeadToHead = (file: ManifestFile, results: readonly BundledResult[]): BundledResult => ({
  ...file,
  text: comparedAmong(file.manifest, results)?.every(showsText) ?? false,
});

export const HEAD_TO_HEAD_PATH = "tables/head-to-head.csv";

const FIGURES = ["n", "missing", "wins", "ties", "losses", "win_rate", "p_value"] as const;

export const headToHeadCsv = ({
  results,
  headToHeads = [],
}: BundleContents): Effect.Effect<string, AuditError, Blobs> =>
  Effect.gen(function* () {
    const lines = [
      csvLine(["first", "second", "judges", ...FIGURES, "ci95_low", "ci95_high", "order_changed", "manifest"]),
    ];
    for (const { id, manifest } of headToHeads) {
      const figures = yield* winsAndLossesOf(manifest);
      lines.push(
        csvLine([
          ...(comparedAmong(manifest, results) ?? []).map((result) => result.manifest.name),
          manifest.jury?.judges.map(({ name }) => name).join(" ") ?? "",
          ...FIGURES.map((figure) => figures[figure]),
          ...(figures.ci95 ?? [null, null]),
          figures.order_changed.mean,
          id,
        ]),
      );
    }
    return lines.join("");
  });
