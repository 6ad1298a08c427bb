// Hands a built-in loader every file of a split's sources.
import * as Effect from "effect/Effect";
import { attempt } from "../../../base/attempt.ts";
import { type InputError, inputError } from "../../../base/errors.ts";
import { quoted } from "../../../base/wording.ts";
import { type Blob, type Blobs, pathOfBlob } from "../../../cache/blobs.ts";
import type { ReadError } from "../../../cache/records.ts";
import { asReadingError, isArchiveBlob, unpack } from "../members.ts";
import { inMember, memberFilter, type Opened, type SourcePart } from "../tables.ts";
import type { LoaderCall, StoredFile } from "./loader.ts";

type Opening<A> = Effect.Effect<A, InputError | ReadError, Blobs>;

const filesOf = (part: SourcePart, blob: Blob): Opening<StoredFile[]> =>
  Effect.gen(function* () {
    const whole = { name: part.name, blob };
    const isArchive = yield* isArchiveBlob(blob);
    const { members } = isArchive
      ? yield* unpack(whole, yield* Effect.promise(() => memberFilter(part, true)))
      : { members: [whole] };
    return yield* Effect.forEach(members, ({ name, blob: own }) =>
      Effect.map(pathOfBlob(own), (path) => ({
        name,
        path,
        encoding: part.encoding,
        label: isArchive ? `${part.label}/${name}` : part.label,
      })),
    );
  }).pipe(Effect.mapError(inMember(part, "")));

export const openLoaded = (
  { name, options }: LoaderCall,
  parts: readonly SourcePart[],
  inputs: Readonly<Record<string, Blob>>,
): Opening<Opened> =>
  Effect.gen(function* () {
    const { LOADERS } = yield* Effect.promise(() => import("./loaders.ts"));
    const [loader, part] = [LOADERS.find((each) => each.name === name), parts[0]];
    if (loader === undefined || part === undefined)
      return yield* inputError(
        {},
        `there is no loader ${quoted(name)}.`,
        `Use one of: ${LOADERS.map((each) => each.name).join(", ")}.`,
      );
    const files = yield* Effect.forEach(parts, (each) => filesOf(each, inputs[each.label] as Blob));
    const loaded = yield* attempt(() => loader.load(files.flat(), options), asReadingError).pipe(
      Effect.mapError(inMember(part, "")),
    );
    return { tables: [{ part, member: "", table: { ...loaded, format: "json", headerLine: undefined } }], others: [] };
  });
