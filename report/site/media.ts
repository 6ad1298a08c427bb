// Builds the part of the site that holds the instances' images, audio and video. Results with the same media share it.
import * as Effect from "effect/Effect";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { nodesOf } from "../../manifests/cited.ts";
import type { CitedNode, Manifest } from "../../manifests/manifest.ts";
import { chunksOf, dataScript, type LazyFiles, openOutput } from "./chunks.ts";
import { dataPath, type MediaIndex } from "./data.ts";

interface MediaSource {
  readonly part: string;
  readonly node: CitedNode;
}

export const mediaSourceOf = (manifest: Manifest): MediaSource | undefined => {
  const [node] = nodesOf(manifest, "media");
  return node && { part: shortId(node.output.digest), node };
};

export const mediaFiles = (
  manifest: Manifest,
  { part, node }: MediaSource,
): Effect.Effect<LazyFiles, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound([node.output]))) return new Map();
    const types: string[][] = [];
    const media = yield* openOutput(manifest, node, "media", ({ parts }) => types.push(parts.map(({ type }) => type)));
    const { starts, files } = chunksOf(part, types.length, [media], (from, to) =>
      media.slice(from, to).map(({ parts }) => parts),
    );
    const index: MediaIndex = { starts, types };
    return new Map([[dataPath(part), (): string => dataScript(index)], ...files]);
  });
