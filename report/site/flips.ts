// Builds the part of the site that holds a result's flipped pairs: each answer that changed under a perturbation,
// beside the answer to the original instance.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { valuesOf } from "../../manifests/audit/values.ts";
import { nodesOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { expectedReply } from "../../stages/adapt/layout.ts";
import { scoresUnder } from "../../stages/perturbation.ts";
import { answersOf } from "../../stages/records.ts";
import { dataScript, type LazyFiles, openOutput } from "./chunks.ts";
import { dataPath, type FlipIndex, type FlippedPair, type FlipSide } from "./data.ts";

const PAIRS_PER_CHUNK = 20;

export const hasPerturbations = ({ stability }: Manifest): boolean => (stability?.perturbations.length ?? 0) > 0;

export const flipsPartOf = (id: string): string => shortId(digestOf(`flips of ${id}`));

type TextAt = (id: string, trial: number) => FlipSide["text"];

/** The text of the original instances or of one perturbation's. It is read from disk only when it is asked for. */
const textUnder = (manifest: Manifest, under?: string): Effect.Effect<TextAt | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const [first, second, third] = (["instances", "prompts", "replies"] as const).map((kind) =>
      nodesOf(manifest, kind, under).at(-1),
    );
    if (!first || !second || !third || !(yield* allSound([first.output, second.output, third.output])))
      return undefined;
    const positions = new Map<string, number>();
    const instances = yield* openOutput(manifest, first, "instances", ({ id }, position) =>
      positions.set(id, position),
    );
    const prompts = yield* openOutput(manifest, second, "prompts");
    const replies = yield* openOutput(manifest, third, "replies");
    return (id: string, trial: number): FlipSide["text"] => {
      const at = positions.get(id);
      if (at === undefined) return null;
      const [[instance], [prompt]] = [instances.slice(at, at + 1), prompts.slice(at, at + 1)];
      const answered = replies.slice(at, at + 1)[0]?.trials[trial];
      return instance && prompt && answered
        ? { prompt: prompt.text, reply: answersOf(answered)[0] ?? "", expected: expectedReply(instance) }
        : null;
    };
  });

export const flipFiles = (
  manifest: Manifest,
  part: string,
  mayShowText: boolean,
): Effect.Effect<LazyFiles, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { metric = "", perturbations = [] } = manifest.stability ?? {};
    if (!(yield* allSound(nodesOf(manifest, "values").map(({ output }) => output)))) return new Map();
    const table = yield* valuesOf(manifest);
    const original = mayShowText ? yield* textUnder(manifest) : undefined;
    const chunks: (() => FlippedPair[])[] = [];
    const groups: FlipIndex["perturbations"][number][] = [];
    for (const { label } of perturbations) {
      const names = scoresUnder(metric, label);
      const perturbed = original && (yield* textUnder(manifest, label));
      const flipped = [...table].flatMap(([id, trials]) =>
        trials.flatMap((values, trial) => (values[names.flips] === 1 ? [{ id, trial, values }] : [])),
      );
      groups.push({ label, ...names, pairs: flipped.length, firstChunk: chunks.length });
      for (const some of Arr.chunksOf(flipped, PAIRS_PER_CHUNK))
        chunks.push(() =>
          some.map(({ id, trial, values }) => ({
            id,
            trial,
            original: { value: values[metric] ?? null, text: original?.(id, trial) ?? null },
            perturbed: { value: values[names.score] ?? null, text: perturbed?.(id, trial) ?? null },
          })),
        );
    }
    const index: FlipIndex = { metric, perChunk: PAIRS_PER_CHUNK, perturbations: groups };
    return new Map([
      [dataPath(part), (): string => dataScript(index)],
      ...chunks.map((pairs, chunk) => [dataPath(part, chunk), (): string => dataScript(pairs())] as const),
    ]);
  });
