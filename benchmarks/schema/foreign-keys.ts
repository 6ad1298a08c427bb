// HELM ignores the keys of a benchmark file that it doesn't know, so files that were written for it may have others,
// such as `metadata`. This sets them aside. A key that looks like a slip for a real one is left for the schema to refuse.
import * as Rec from "effect/Record";
import { distance } from "fastest-levenshtein";
import { isObject } from "../../base/json.ts";
import type { KeyPath } from "../../base/schema-issue.ts";
import { BenchmarkFile, Judge, MetricEntry } from "./benchmark-file.ts";

/** A file that lacks one of these can't run in HELM. It was written for Titer, so every unknown key is a mistake. */
const HELM_NEEDS = ["name", "prompt_file", "dataset_file", "metrics"];

/** HELM's mappings, each with the key under which it lists the next. */
const LEVELS = [
  { known: Object.keys(BenchmarkFile.fields), list: "metrics" },
  { known: Object.keys(MetricEntry.fields), list: "judges" },
  { known: Object.keys(Judge.fields), list: undefined },
];

const lettersOf = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");
const sorted = (letters: string): string => [...letters].sort().join("");
const outerWords = (key: string): string => key.replace(/_.*_/, "_");

/**
 * Short words are often two edits apart, as "tags" and "task" are, so they may differ only by one edit or by a swap. A
 * word too many, as in "max_new_tokens", is a slip too.
 */
const isSlipFor = (typed: string, known: string): boolean => {
  const [a, b] = [lettersOf(typed), lettersOf(known)];
  const edits = b.length >= 8 || sorted(a) === sorted(b) ? 2 : 1;
  return distance(a, b) <= edits || outerWords(typed) === known;
};

export const withoutForeignKeys = (file: unknown): { value: unknown; ignored: KeyPath[] } => {
  const ignored: KeyPath[] = [];
  const kept = (mapping: unknown, path: KeyPath, depth: number): unknown => {
    const level = LEVELS[depth];
    if (!level || !isObject(mapping)) return mapping;
    const isOwn = (key: string): boolean =>
      level.known.includes(key) || level.known.some((known) => isSlipFor(key, known));
    for (const key of Object.keys(mapping)) if (!isOwn(key)) ignored.push([...path, key]);
    return Rec.map(
      Rec.filter(mapping, (_, key) => isOwn(key)),
      (value, key) =>
        key === level.list && Array.isArray(value)
          ? value.map((item, index) => kept(item, [...path, key, index], depth + 1))
          : value,
    );
  };
  const isForHelm = isObject(file) && HELM_NEEDS.every((key) => key in file);
  return { value: isForHelm ? kept(file, [], 0) : file, ignored };
};
