// Lifts cited wording from its pinned file, and puts it where a benchmark file has ${name}.
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { type PythonString, pythonStrings } from "../base/formats/python-strings.ts";
import { type InputError, inputError, type Place } from "../base/input-error.ts";
import { getOrMake } from "../base/memo.ts";
import type { Notes } from "../base/notes.ts";
import { counted, quoted } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { nameOfUrl } from "../stages/download/names.ts";
import type { WordingFile } from "../stages/run-spec.ts";
import { filled } from "./arguments.ts";
import { remoteOf } from "./data-sources.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";
import type { WordingEntry } from "./schema/wording-entry.ts";
import type { Surroundings } from "./surroundings.ts";

/** The wording's own text at even positions, and what the benchmark puts in at odd ones. */
type Lifted = readonly string[];

const stringsByDigest = new Map<string, PythonString[]>();

const withReplacements = (parts: Lifted, [from, to]: readonly [string, string]): Lifted =>
  parts.flatMap((part, index) =>
    index % 2 === 1 ? [part] : part.split(from).flatMap((piece, at) => (at === 0 ? [piece] : [to, piece])),
  );

const lift = (entry: WordingEntry, file: WordingFile, place: Place): Effect.Effect<Lifted, InputError> => {
  const { sha256, line, ordinal = 0, slots = [], without } = entry;
  const strings = getOrMake(stringsByDigest, sha256, () => pythonStrings(file.bytes.toString()));
  const { pieces } = strings.filter((each) => each.line === line)[ordinal] ?? {};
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

/** In a template, the wording's own braces are not slots. */
const asTemplate = (parts: Lifted): string =>
  parts.map((part, index) => (index % 2 === 0 ? part.replace(/[{}]/g, "$&$&") : part)).join("");

export const withWording = (
  { value, placeOf }: YamlFile<BenchmarkFile>,
  { findWording }: Surroundings,
): Effect.Effect<{ value: BenchmarkFile; wording: WordingFile[] }, InputError, Notes> =>
  Effect.gen(function* () {
    const files = new Map<string, WordingFile>();
    const lifted: Record<string, Lifted> = {};
    for (const [name, entry] of Object.entries(value.wording ?? {})) {
      const place = placeOf("wording", name);
      const origin = yield* remoteOf({ url: entry.url }, place);
      if (origin === undefined) continue;
      const cited = nameOfUrl(entry.url);
      const source = { origin, digest: `sha256:${entry.sha256}`, shown: cited, cited, place };
      const file = files.get(entry.sha256) ?? { cited, bytes: yield* findWording(source) };
      files.set(entry.sha256, file);
      lifted[name] = yield* lift(entry, file, place);
    }
    const { name, prompt, system_prompt, turns } = value;
    const templates = filled({ prompt, system_prompt, turns }, Rec.map(lifted, asTemplate));
    return {
      value: {
        ...filled(
          value,
          Rec.map(lifted, (parts) => parts.join("")),
        ),
        ...templates,
        name,
      } as BenchmarkFile,
      wording: [...files.values()],
    };
  });
