// Warns when a result uses recorded replies although the model has since answered the same prompts again.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { type ManifestFile, readManifest } from "../../manifests/manifest-file.ts";
import { labelOf } from "../../models/participant.ts";
import type { Session } from "./session.ts";

/** What decides a result's requests, apart from the salt. */
const requestsOf = ({ nodes, model }: Manifest): unknown => [
  nodes.find(({ node }) => node === labelOf({ role: "model", model }))?.inputs,
  model.endpoint,
  model.parameters,
];

/**
 * --disable-cache records its replies under a salt, and a run without that salt goes back to the earlier ones. This
 * warns if the same prompts have such replies, which were logged after those that the result uses.
 */
export const warnOfNewerReplies = (
  { suite, settings }: Session,
  { id, manifest }: ManifestFile,
  callsMade: number,
): Effect.Effect<void, never, Warnings> =>
  Effect.gen(function* () {
    const history = suite.log.filter(({ name }) => name === manifest.name);
    // Older logs don't record the salt, so the result that is being replaced is always looked at.
    const mayHaveSalt = history.some(({ salt }) => salt !== undefined) || (history.at(-1)?.manifest ?? id) !== id;
    if (settings.salt !== undefined || callsMade > 0 || !mayHaveSalt) return;
    const files = yield* Effect.allSuccesses(
      history.map((line) => readManifest(within(suite.folder, manifestName(line.manifest)))),
    );
    const alike = files
      .map((file) => file.manifest)
      .filter((other) => isDeepStrictEqual(requestsOf(other), requestsOf(manifest)));
    const newer = alike.findLast(({ model }) => model.salt !== undefined);
    if (newer === undefined) return;
    const firstUse = alike.findIndex(({ model }) => model.salt === undefined);
    if (firstUse > alike.indexOf(newer)) return;
    const mean = newer.scores[newer.main_metric]?.mean;
    yield* warn(
      `Newer replies exist for ${manifest.name}, from a run with --disable-cache${typeof mean === "number" ? ` (${newer.main_metric} ${mean.toFixed(3)})` : ""}. This result uses the older ones. To use the newer ones, pass --salt ${newer.model.salt}.`,
    );
  });
