// Finds the instances that two results share. An id is only a row's position, so it is trusted only on equal rows.
import * as Effect from "effect/Effect";
import { cellsAsked } from "../../base/formats/columns.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import type { Instance } from "../../stages/records.ts";
import { nodesOf, type OutputKind } from "../cited.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, visitOutput } from "./outputs.ts";
import { Pairing } from "./row-matching.ts";

export interface Shared {
  /** What shows that a pair is one instance. With `prompts`, their correct answers may differ. */
  readonly by: "id" | "content" | "prompts";
  readonly partnerOf: (id: string) => string | undefined;
}

type Side = { readonly manifest: Manifest; readonly node: CitedNode };

const sampleOf = (manifest: Manifest): CitedNode | undefined => nodesOf(manifest, "instances").at(-1);

const eachInstance = <A>(
  { manifest, node }: Side,
  convert: (instance: Instance) => A,
): Effect.Effect<A[], AuditError, Blobs> =>
  Effect.suspend(() => {
    const converted: A[] = [];
    return Effect.as(
      visitOutput(manifest, node, "instances", (instance) => converted.push(convert(instance))),
      converted,
    );
  });

/** Empty where the prompt doesn't tell the instance, or isn't here. */
const promptsOf = (manifest: Manifest): Effect.Effect<string[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const [node] = nodesOf(manifest, "prompts");
    const digests: string[] = [];
    if (node && !manifest.media && (yield* allSound([node.output])))
      yield* visitOutput(manifest, node, "prompts", ({ text, before = [] }) =>
        digests.push(digestOfJson([text, ...before.map(({ content }) => content)])),
      );
    return digests;
  });

/** Those of one side, if the other has only added to them. A few that happen to be in both would not tell rows apart. */
const keptColumns = (sides: readonly Side[]): Effect.Effect<string[] | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const sets = yield* Effect.forEach(sides, (side) => {
      const columns = new Set<string>();
      const gather = ({ fields }: Instance): void => {
        for (const column of Object.keys(fields)) columns.add(column);
      };
      return Effect.as(eachInstance(side, gather), columns);
    });
    return sets.map((own) => [...own]).find((own) => sets.every((other) => own.every((column) => other.has(column))));
  });

/** A pair has the same correct answer, and the same cells or else the same prompt. */
const pairByContent = (one: Side, other: Side): Effect.Effect<ReadonlyMap<string, string>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const columns = yield* keptColumns([one, other]);
    const keysOf = (side: Side): Effect.Effect<Record<"id" | "cells" | "prompt", string>[], AuditError, Blobs> =>
      Effect.flatMap(promptsOf(side.manifest), (prompts) => {
        let position = 0;
        return eachInstance(side, ({ id, fields, correct }) => ({
          id,
          cells: digestOfJson([correct, columns?.map((column) => fields[column] ?? "") ?? cellsAsked(fields)]),
          prompt: digestOfJson([correct, prompts[position++] ?? [side === one, id]]),
        }));
      });
    const [first, second] = [yield* keysOf(one), yield* keysOf(other)];
    const both = (key: "id" | "cells" | "prompt"): [string[], string[]] => [
      first.map((keys) => keys[key]),
      second.map((keys) => keys[key]),
    ];
    const pairing = new Pairing(...both("id"));
    pairing.by(...both("cells"));
    pairing.by(...both("prompt"));
    return pairing.pairs;
  });

export const sharedInstances = (a: Manifest, b: Manifest): Effect.Effect<Shared, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const areEqual = (kind: OutputKind, position: number): boolean => {
      const [one, other] = [a, b].map((manifest) => nodesOf(manifest, kind).at(position)?.output.digest);
      return one !== undefined && one === other;
    };
    const itself = (id: string): string => id;
    if (areEqual("instances", 0) || areEqual("instances", -1)) return { by: "id", partnerOf: itself };
    const [one, other] = [sampleOf(a), sampleOf(b)];
    if (one && other && (yield* allSound([one.output, other.output]))) {
      const pairs = yield* pairByContent({ manifest: a, node: one }, { manifest: b, node: other });
      return { by: "content", partnerOf: (id: string): string | undefined => pairs.get(id) };
    }
    if (areEqual("prompts", 0) && ((!a.media && !b.media) || areEqual("media", 0)))
      return { by: "prompts", partnerOf: itself };
    return yield* inputError(
      {},
      "the two results were made from different rows, and this store lacks the text that would show which they share.",
      "Compare them in the store that made them, or import bundles that were made with --include-text.",
    );
  });
