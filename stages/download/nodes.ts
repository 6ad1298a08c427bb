// The download stage's nodes: one for each source. Their digests are the data's revision.
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { type Built, build, type Engine } from "../../pipeline/engine.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Downloaded } from "../records.ts";
import type { Benchmark } from "../run-spec.ts";
import { Sources } from "./source.ts";

type Facts = Downloaded["facts"];

/** A source's digest is known only once it is in the store. So `Sources` fetches it first, and the node records it. */
const download: Stage<Facts & { snapshot: Blob }, Record<never, never>, Blob, Facts> = {
  name: "download",
  run: ({ snapshot, commit }) => Effect.succeed({ output: snapshot, facts: { commit } }),
};

export const downloadNodes = ({
  sources,
}: Benchmark): Effect.Effect<Built<Blob, Facts>[], InputError | ReadError, Engine | Sources> =>
  Effect.flatMap(Sources, ({ obtain }) =>
    Effect.forEach(sources, (source) =>
      Effect.flatMap(obtain(source), ({ blob, commit = null }) =>
        build(download, { label: source.part.label, config: { snapshot: blob, commit }, inputs: {} }),
      ),
    ),
  );
