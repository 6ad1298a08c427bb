// Finds the instances that two results share. An id is only a row's position, so ids are used for pairing only if both
// results have the same rows.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { HELM_ID, questionCells } from "../../base/formats/columns.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import { nodesOf, type OutputKind, sampleNodeOf } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import { type AuditError, columnNamesIn, mapOutput } from "./outputs.ts";
import { Pairing, pairByIdField, type Side } from "./row-matching.ts";

export interface SharedInstances {
  /** How the instances were paired. If they were paired by `prompts`, their correct answers may differ. */
  readonly by: "id" | "id_field" | "content" | "prompts";
  /** Maps an instance's id in the first result to its id in the second. It is absent if the two ids are equal. */
  readonly pairs?: ReadonlyMap<string, string>;
}

/**
 * Returns an empty list if the store lacks the prompts, or if instances have media, which a prompt's text does not
 * identify.
 */
const promptDigestsOf = (manifest: Manifest): Effect.Effect<string[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const [node] = nodesOf(manifest, "prompts");
    if (node === undefined || manifest.media || !(yield* allSound([node.output]))) return [];
    return yield* mapOutput(manifest, node, "prompts", ({ text, before = [] }) =>
      digestOfJson([text, ...before.map(({ content }) => content)]),
    );
  });

/**
 * Returns the columns of one side if the other side has all of them. A partial overlap is not used, because a few
 * columns that happen to be in both might not tell the rows apart.
 */
const commonColumns = (sides: readonly Side[]): Effect.Effect<string[] | undefined, AuditError, Blobs> =>
  Effect.map(
    Effect.forEach(sides, ({ manifest, node }) => columnNamesIn(manifest, node)),
    (lists) => {
      const sets = lists.map((columns) => new Set(columns));
      return lists.find((own) => sets.every((other) => own.every((column) => other.has(column))));
    },
  );

/** Two instances are paired if they have the same correct answer, and either the same cells or the same prompt. */
const pairByContent = (one: Side, other: Side): Effect.Effect<ReadonlyMap<string, string>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const columns = (yield* commonColumns([one, other]))?.filter((column) => column !== HELM_ID);
    const keysOf = (side: Side): Effect.Effect<Record<"id" | "cells" | "prompt", string>[], AuditError, Blobs> =>
      Effect.flatMap(promptDigestsOf(side.manifest), (prompts) => {
        let position = 0;
        return mapOutput(side.manifest, side.node, "instances", ({ id, fields, correct }) => ({
          id,
          cells: digestOfJson([
            correct,
            columns?.map((column) => fields[column] ?? "") ?? questionCells(fields, [HELM_ID]),
          ]),
          // Without a prompt, the key is made unique to its side, so that it matches nothing.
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

export const sharedInstances = (
  a: Manifest,
  b: Manifest,
): Effect.Effect<SharedInstances, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const areEqual = (kind: OutputKind, position: number): boolean => {
      const [one, other] = [a, b].map((manifest) => nodesOf(manifest, kind).at(position)?.output.digest);
      return one !== undefined && one === other;
    };
    if (areEqual("instances", 0) || areEqual("instances", -1)) return { by: "id" };
    const [one, other] = [sampleNodeOf(a), sampleNodeOf(b)];
    if (one && other && (yield* allSound([one.output, other.output]))) {
      const sides = [
        { manifest: a, node: one },
        { manifest: b, node: other },
      ] as const;
      const pairs = yield* pairByIdField(...sides);
      return pairs ? { by: "id_field", pairs } : { by: "content", pairs: yield* pairByContent(...sides) };
    }
    if (areEqual("prompts", 0) && ((!a.media && !b.media) || areEqual("media", 0))) return { by: "prompts" };
    return yield* inputError(
      {},
      "the two results were made from different rows, and this store lacks the text that would show which they share.",
      "Compare them in the store that made them, or import bundles that were made with --include-text.",
    );
  });
