// Cited wording: reads string literals out of pinned Python files, and puts each where the definition has ${name}.
// Titer can then send another project's prompts without holding a copy of them.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { getOrCreate } from "../base/collections.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { type PythonString, pythonStrings } from "../base/formats/python-strings.ts";
import type { Warnings } from "../base/warnings.ts";
import { counted, quoted } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { pinnedUrl, type Source } from "../stages/download/source.ts";
import type { WordingFile } from "../stages/run-spec.ts";
import { fillEverywhere } from "./arguments.ts";
import { remoteOf } from "./data-sources.ts";
import { wordListSources } from "./perturbations.ts";
import type { Resolver } from "./resolver.ts";
import type { BenchmarkFile, WordingEntry } from "./schema/benchmark-file.ts";

/** A cited string in parts. Even positions hold the cited text, and odd ones hold what the definition inserts. */
type Parts = readonly string[];

const stringsByDigest = new Map<string, PythonString[]>();

const withReplacements = (parts: Parts, [from, to]: readonly [string, string]): Parts =>
  parts.flatMap((part, index) =>
    index % 2 === 1 ? [part] : part.split(from).flatMap((piece, at) => (at === 0 ? [piece] : [to, piece])),
  );

const citedString = (entry: WordingEntry, file: WordingFile, place: Place): Effect.Effect<Parts, InputError> => {
  const { sha256, line, ordinal = 0, slots = [], without } = entry;
  const strings = getOrCreate(stringsByDigest, sha256, () => pythonStrings(file.bytes.toString()));
  const written = strings.filter((each) => each.line === line)[ordinal]?.pieces;
  // A plain string has slots too, if it is meant for Python's `format`.
  const pieces = written?.length === 1 && slots.length > 0 ? written[0]?.split("{}") : written;
  const cut = strings.find((each) => each.line === without)?.pieces[0] ?? "";
  const replace = { ...entry.replace, ...(without !== undefined && { [cut]: "" }) };
  const fail = (problem: string): InputError =>
    inputError(place, `${file.cited}:${line} ${problem}.`, "Correct the citation.");
  if (pieces === undefined) return fail(`has no string number ${ordinal} that starts there`);
  if (pieces.length !== slots.length + 1)
    return fail(`has ${counted(pieces.length - 1, "slot")}, and ${slots.length} are filled`);
  const absent = Object.keys(replace).find((from) => from === "" || !pieces.some((piece) => piece.includes(from)));
  if (absent !== undefined) return fail(`has no ${quoted(absent)} to replace`);
  const parts = pieces.flatMap((piece, index) => (index === 0 ? [piece] : [slots[index - 1] ?? "", piece]));
  return Effect.succeed(Object.entries(replace).reduce(withReplacements, parts));
};

/** Doubles the braces of the cited text, so that a template doesn't take them for slots. */
const asTemplate = (parts: Parts): string =>
  parts.map((part, index) => (index % 2 === 0 ? part.replace(/[{}]/g, "$&$&") : part)).join("");

/** The file that a citation is from. */
const wordingSource = ({ url, sha256 }: WordingEntry, place: Place): Effect.Effect<Source, InputError> =>
  Effect.map(remoteOf({ url }, place), () => pinnedUrl({ url, sha256 }, place));

export const wordingSources = ({ value, placeOf }: YamlFile<BenchmarkFile>): Effect.Effect<Source[], InputError> =>
  Effect.forEach(Object.entries(value.wording ?? {}), ([name, entry]) =>
    wordingSource(entry, placeOf("wording", name)),
  ).pipe(Effect.map((sources) => [...sources, ...wordListSources({ value, placeOf })]));

export const withWording = (
  { value, placeOf }: YamlFile<BenchmarkFile>,
  { findWording }: Pick<Resolver, "findWording">,
): Effect.Effect<{ value: BenchmarkFile; wording: WordingFile[] }, InputError, Warnings> =>
  Effect.gen(function* () {
    const files = new Map<string, WordingFile>();
    const strings: Record<string, Parts> = {};
    for (const [name, entry] of Object.entries(value.wording ?? {})) {
      const place = placeOf("wording", name);
      const source = yield* wordingSource(entry, place);
      const file = files.get(entry.sha256) ?? { cited: source.cited, bytes: yield* findWording(source) };
      files.set(entry.sha256, file);
      strings[name] = yield* citedString(entry, file, place);
    }
    const { name, prompt, system_prompt, turns, dialogue } = value;
    const templates = fillEverywhere({ prompt, system_prompt, turns, dialogue }, Rec.map(strings, asTemplate));
    return {
      value: {
        ...fillEverywhere(
          value,
          Rec.map(strings, (parts) => parts.join("")),
        ),
        ...templates,
        name,
      } as BenchmarkFile,
      wording: [...files.values()],
    };
  });
