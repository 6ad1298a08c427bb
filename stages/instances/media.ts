// Each instance's images, audio and video. A cell holds the bytes, or names files in the benchmark's sources.

import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import * as Stream from "effect/Stream";
import { getOrCreate } from "../../base/collections.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { childrenOf } from "../../base/formats/nested.ts";
import { fromData } from "../../base/marked-text.ts";
import { formatBytes, quoted } from "../../base/wording.ts";
import { type Blob, type Blobs, readBlob } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import { mediaTypeOf } from "../../models/media.ts";
import type { Attachment } from "../../models/protocol.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance, Media } from "../records.ts";
import { isArchiveBlob, type Member, unpack } from "./members.ts";
import { memberFilter } from "./tables.ts";

/** `files` is a glob that selects files from a source that holds only media. */
type Config = { columns: readonly string[]; files: string | null };
type Inputs = Record<string, Blob> & { instances: Records.Records<Instance> };

export type MediaFacts = { readonly files: number; readonly types: readonly string[] };

const MAX_BYTES = 100_000_000;
const INLINE = /^data:[^,]*;base64,/;

/** A cell holds a file name, a list of names, or Hugging Face's `{ bytes, path }`. */
const itemsIn = (cell: string): string[] => {
  const children = childrenOf(cell);
  if (children === undefined) return cell.split(/\r?\n/).flatMap((line) => line.trim() || []);
  const keyed = new Map(children);
  const held = keyed.get("bytes") || keyed.get("path");
  return held === undefined ? children.flatMap(([, child]) => itemsIn(child)) : itemsIn(held);
};

const readOrder = Schema.decodeUnknownOption(
  Schema.parseJson(Schema.Array(Schema.Union(Schema.NonNegativeInt, Schema.Literal("media")))),
);

/** The rows of a Python scenario say where in the prompt each file goes. */
const orderOf = ({ fields: { helm_part_order: cell } }: Instance): Pick<Media, "order"> =>
  cell === undefined ? {} : Option.match(readOrder(cell), { onNone: () => ({}), onSome: (order) => ({ order }) });

const normalisedPath = (name: string): string =>
  `/${name
    .normalize("NFC")
    .replaceAll("\\", "/")
    .replace(/^(\.\/)+/, "")}`;
const baseOf = (name: string): string => normalisedPath(name).slice(normalisedPath(name).lastIndexOf("/"));

/** A cell's path may start above or below the source's folder, so two paths match if either ends with the other. */
const namedBy = (item: string, candidates: readonly Member[]): Member[] => {
  const cellPath = normalisedPath(item);
  const enclosing = candidates.filter(({ name }) => cellPath.endsWith(normalisedPath(name)));
  const [longest] = enclosing.sort((a, b) => b.name.length - a.name.length);
  return longest ? [longest] : candidates.filter(({ name }) => normalisedPath(name).endsWith(cellPath));
};

export const media: Stage<Config, Inputs, Records.Records<Media>, MediaFacts, InputError> = {
  name: "instances/media",
  run: ({ columns, files: glob }, { instances, ...sources }) =>
    Effect.gen(function* () {
      const itemsOf = ({ fields }: Instance): string[] => columns.flatMap((column) => itemsIn(fields[column] ?? ""));
      const wanted = new Set<string>();
      yield* Records.forEach(Records.read(instances), (instance) => {
        for (const item of itemsOf(instance)) if (!INLINE.test(item)) wanted.add(baseOf(item));
      });
      const isPicked = yield* Effect.promise(() => memberFilter({ files: glob }, true));
      const byBase = new Map<string, Member[]>();
      for (const blob of wanted.size > 0 ? yield* Effect.filter(Object.values(sources), isArchiveBlob) : []) {
        const { members } = yield* unpack({ name: "", blob }, (name) => wanted.has(baseOf(name)) && isPicked(name));
        for (const member of members) {
          const sameName = getOrCreate(byBase, baseOf(member.name), () => []);
          if (!sameName.some(({ name, blob: own }) => name === member.name && own.digest === member.blob.digest))
            sameName.push(member);
        }
      }

      const types = new Set<string>();
      const claims = new Map<Member, string>();
      let files = 0;
      const attachmentOf = (
        id: string,
        item: string,
      ): Effect.Effect<Attachment, InputError | Records.ReadError, Blobs> =>
        Effect.gen(function* () {
          const isInline = INLINE.test(item);
          const fail = (problem: string, fix: string): InputError =>
            inputError(
              {},
              `${isInline ? "the embedded file" : fromData(quoted(item))} of instance ${id} ${problem}.`,
              fix,
            );
          const [file, other] = isInline ? [] : namedBy(item, byBase.get(baseOf(item)) ?? []);
          if (!isInline && file === undefined)
            return yield* fail(
              "is not among the benchmark's files",
              'Give "media_source" the folder or archive that holds it.',
            );
          if (file && other)
            return yield* fail(
              `could be ${fromData(file.name)} or ${fromData(other.name)}`,
              "Give more of its path in the cell.",
            );
          const [cellPath, claimed = cellPath] = [normalisedPath(item), file && claims.get(file)];
          if (file && !cellPath.endsWith(claimed) && !claimed.endsWith(cellPath))
            return yield* fail(
              `and ${fromData(quoted(claimed.slice(1)))} would both be ${fromData(file.name)}`,
              "Add the file that is missing.",
            );
          if (file && cellPath.length >= claimed.length) claims.set(file, cellPath);
          if (file && file.blob.bytes > MAX_BYTES)
            return yield* fail(
              `is over ${formatBytes(MAX_BYTES)}`,
              "No provider takes that in a request, so shrink it.",
            );
          const bytes = file ? yield* readBlob(file.blob) : Buffer.from(item.replace(INLINE, ""), "base64");
          const type = yield* Effect.promise(() => mediaTypeOf(bytes));
          if (type === undefined)
            return yield* fail(
              "is not an image, audio or video that Titer knows",
              "Convert it to PNG, JPEG, WAV, MP3 or MP4.",
            );
          types.add(type);
          files++;
          return { type, data: bytes.toString("base64") };
        });

      // One instance at a time, as a batch of videos would not fit in memory.
      const records = Stream.mapEffect(Stream.flattenIterables(Records.read(instances)), (instance) =>
        Effect.map(
          Effect.forEach(itemsOf(instance), (item) => attachmentOf(instance.id, item)),
          (parts): Media[] => [{ id: instance.id, parts, ...orderOf(instance) }],
        ),
      );
      const output = yield* Records.write(records);
      return { output, facts: { files, types: [...types].sort() } };
    }),
};
