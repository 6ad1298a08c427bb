// Decodes a YAML file with a schema, and remembers the line and column of each key for error messages.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { attempt } from "./attempt.ts";
import { type InputError, inputError, messageOf, type Place, placeAt } from "./errors.ts";
import { describeParseError, type KeyPath } from "./schema-issue.ts";
import type { TextFile } from "./text-file.ts";

export interface YamlFile<A> {
  readonly value: A;
  /** The place of a key, or of its nearest parent that is written in the file. */
  readonly placeOf: (...path: KeyPath) => Place;
}

const offsetOf = (document: Document, path: KeyPath): number => {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
    const marker = pair?.key ?? item;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair?.value ?? item;
  }
  return offset;
};

const SYNTAX_FIXES: Readonly<Record<string, string>> = {
  DUPLICATE_KEY: "Keep one of the two.",
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: 'Remove the "---" line and what follows it.',
};

export const decodeYaml = <A, I>(file: TextFile, schema: Schema.Schema<A, I>): Effect.Effect<YamlFile<A>, InputError> =>
  Effect.gen(function* () {
    const at = (offset: number): Place => ({ file: file.shown, ...placeAt(file.text, offset) });
    const notYaml = (offset: number, why: string, code = ""): InputError =>
      inputError(
        at(offset),
        `this is not valid YAML (${why.split(";")[0]}).`,
        SYNTAX_FIXES[code] ?? 'Check the indentation, and put text that holds ": " or starts with a symbol in quotes.',
      );
    const document = parseDocument(file.text, { merge: true, prettyErrors: false, logLevel: "error" });
    const [syntaxError] = document.errors;
    if (syntaxError) return yield* notYaml(syntaxError.pos[0], syntaxError.message, syntaxError.code);
    const raw = yield* attempt(
      (): unknown => document.toJS() ?? {},
      (cause) => notYaml(0, messageOf(cause)),
    );
    const placeOf = (...path: KeyPath): Place => at(offsetOf(document, path));
    const value = yield* Schema.decodeUnknown(schema, { onExcessProperty: "error" })(raw).pipe(
      Effect.mapError(describeParseError),
      Effect.mapError(({ path, problem, fix }) => inputError(placeOf(...path), problem, fix)),
    );
    return { value, placeOf };
  });
