// Reads HELM's run-entry files, which --conf-paths names.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { describeParseError } from "../../base/schema-issue.ts";
import { userFile } from "../../base/user-file.ts";
import { Finite, optional, Text } from "../../benchmarks/schema/fields.ts";
import type { Project } from "../project.ts";
import { readConf } from "./conf-file.ts";

/** One item of a file's `entries`. Its `description` is the run entry's text. */
const ConfEntry = Schema.Struct({
  description: Text,
  priority: optional(Finite),
  groups: optional(Schema.Array(Text)),
});

export type ConfEntry = typeof ConfEntry.Type & { readonly place: Place };

export const readRunEntries = (
  { cwd, env }: Pick<Project, "cwd" | "env">,
  path: string,
): Effect.Effect<ConfEntry[], InputError> =>
  Effect.gen(function* () {
    const file = userFile(resolve(cwd, path), cwd);
    const { value, placeOf } = yield* readConf(file, cwd, env);
    const entries = isObject(value) ? value.entries : undefined;
    if (!Array.isArray(entries))
      return yield* inputError(
        { file: file.shown },
        'it has no list of "entries".',
        'Write entries: [{description: "pubmed_qa:model=baseline/random", priority: 1}]',
      );
    return yield* Effect.forEach(entries, (entry: unknown) =>
      Schema.decodeUnknown(ConfEntry)(isObject(entry) ? entry : {}).pipe(
        Effect.mapError(describeParseError),
        Effect.mapBoth({
          onSuccess: (decoded) => ({ ...decoded, place: placeOf(entry) }),
          onFailure: ({ problem, fix }) => inputError(placeOf(entry), problem, fix),
        }),
      ),
    );
  });
