// Applies a benchmark's mapping to rows: adds its fields, applies its filter, and finds the references.
import * as Either from "effect/Either";
import * as Rec from "effect/Record";
import { CORRECT_ANSWER, findColumn, INCORRECT_ANSWERS, questionCells } from "../../base/formats/columns.ts";
import { type FieldPath, findPath, mayOverlap, valuesAt } from "../../base/formats/field-path.ts";
import { counted, quoted } from "../../base/wording.ts";
import { type Condition, type Mapping, UnknownField } from "../task.ts";
import type { Fault } from "./choices.ts";
import { cleaner, reshaper } from "./edits.ts";
import { optionsIn } from "./option-cells.ts";
import { type References, referencesOf } from "./references.ts";

type Fields = Readonly<Record<string, string>>;

/** The fields that `unpivot` adds. */
const UNPIVOTED = ["column", "value"];

/** Reads the values at a field path, and counts the rows that have nothing there. */
class FieldReader {
  found = 0;
  missed = 0;
  readonly path: FieldPath;

  /** Throws `UnknownField`. */
  constructor(readonly declared: Pick<UnknownField, "key" | "path" | "columns">) {
    const path = findPath(declared.path, declared.columns);
    if (path === undefined) throw new UnknownField(declared);
    this.path = path;
  }

  get column(): string {
    return this.path.column;
  }

  get isList(): boolean {
    return this.path.steps.includes("*");
  }

  values(fields: Fields): string[] {
    const values = valuesAt(this.path, fields);
    this[values ? "found" : "missed"]++;
    return values ?? [""];
  }

  /** A list's items go on lines of their own. */
  text(fields: Fields): string {
    return this.values(fields).join("\n");
  }
}

interface RowMapper {
  /** The data's columns, and the fields that the benchmark declares. */
  readonly columns: readonly string[];
  readonly hasAnswer: boolean;
  readonly answerColumns: readonly string[];
  readonly optionColumns: readonly string[];
  readonly collapseColumns: readonly string[];
  /** A row's cells, with the declared fields: once, or once for each unpivoted column. */
  readonly withFields: (cells: Fields) => Either.Either<Fields, Fault>[];
  readonly splitOf: (fields: Fields) => string | undefined;
  readonly passes: (fields: Fields) => boolean;
  readonly references: (fields: Fields) => Either.Either<References, Fault>;
  /**
   * Describes the paths that some rows lack. Call it after the last row. It throws `UnknownField` if no row had a path.
   */
  readonly gaps: () => string[];
}

const testOf = ({ among, not, matches }: Condition): ((values: readonly string[]) => boolean) => {
  const pattern = matches === null ? undefined : new RegExp(matches, "u");
  const [wanted, unwanted] = [among && new Set(among), new Set(not)];
  return (values: readonly string[]): boolean =>
    values.some((value) => (wanted?.has(value.trim()) ?? true) && (pattern?.test(value) ?? true)) &&
    !values.some((value) => unwanted.has(value.trim()));
};

/** Throws `UnknownField`. */
export const rowMapper = (mapping: Mapping, own: readonly string[]): RowMapper => {
  const readers: FieldReader[] = [];
  const readerOf = (path: string, columns: readonly string[], ...key: string[]): FieldReader => {
    const made = new FieldReader({ key, path, columns });
    readers.push(made);
    return made;
  };
  const unpivoted = mapping.unpivot.map((name) => ({ name, from: readerOf(name, own, "unpivot") }));
  const given = unpivoted.length > 0 ? [...own, ...UNPIVOTED] : own;
  const added = mapping.fields.map(([name, path, reshaping]) => ({
    name,
    from: readerOf(path, given, "fields", name),
    reshaped: reshaper(reshaping),
    beside: reshaping.beside === null ? undefined : readerOf(reshaping.beside, given, "fields", name),
    separator: reshaping.separator,
  }));
  const columns = [...new Set([...given, ...added.map(({ name }) => name)])];
  const find = (path: string, ...key: string[]): FieldReader => readerOf(path, columns, ...key);

  const filter = mapping.filter.map((each) => ({ from: find(each.field, "filter", each.field), test: testOf(each) }));
  const split = mapping.splitField === null ? undefined : find(mapping.splitField, "split_field");
  const inputs = mapping.input.map((name) => find(name, "input"));
  const needsAnswer = ["multiple_choice", "classification", "extraction"].includes(mapping.task ?? "");
  const answerPath =
    mapping.answer ?? findColumn(CORRECT_ANSWER, columns) ?? (needsAnswer ? CORRECT_ANSWER : undefined);
  const answer = answerPath === undefined ? undefined : find(answerPath, "answer");
  const options = mapping.options === null ? [] : [mapping.options].flat().map((path) => find(path, "options"));
  const needsIncorrect = mapping.task === "multiple_choice" && options.length === 0 && mapping.labels === null;
  const incorrect = needsIncorrect ? find(INCORRECT_ANSWERS, "options").column : findColumn(INCORRECT_ANSWERS, columns);

  /** The column that a field comes from, and every declared field that reads the same part of it. */
  const relatedColumns = (field: FieldReader): string[] => {
    const { column, path } = added.find(({ name }) => name === field.column)?.from ?? field;
    const related = added.filter(({ from }) => from.column === column && mayOverlap(path, from.path));
    return [column, ...related.map(({ name }) => name)];
  };
  const answerColumns = answer ? relatedColumns(answer) : [];

  const optionsOf = (fields: Fields): string[] | undefined => {
    const cells = options.flatMap((each) => each.values(fields));
    if (options.length === 0) return undefined;
    return options.length > 1 || options[0]?.isList ? cells : optionsIn(cells[0] ?? "");
  };

  const cleaned = cleaner(mapping.clean);
  const rowsOf = (typed: Fields): Fields[] => {
    const cells = mapping.clean.length === 0 ? typed : Rec.map(typed, cleaned);
    return unpivoted.length === 0
      ? [cells]
      : unpivoted.map(({ name, from }) => ({ ...cells, column: name, value: from.text(cells) }));
  };

  const withAdded = (cells: Fields): Either.Either<Fields, Fault> => {
    if (added.length === 0) return Either.right(cells);
    const made: [string, string][] = [];
    for (const { name, from, reshaped, beside, separator } of added) {
      const [items, others] = [from.values(cells).map(reshaped), beside?.values(cells)];
      if (others && others.length !== items.length)
        return Either.left({
          problem: `has lists of ${items.length} and ${others.length} items to pair for ${quoted(name)}.`,
          fix: "Fix the row.",
        });
      made.push([name, items.map((item, index) => (others ? item + separator + others[index] : item)).join("\n")]);
    }
    return Either.right({ ...cells, ...Object.fromEntries(made) });
  };

  return {
    columns: [...new Set([...columns, ...(mapping.rowNumber === null ? [] : [mapping.rowNumber])])],
    hasAnswer: answer !== undefined,
    answerColumns,
    optionColumns: options.map(({ column }) => column),
    collapseColumns: mapping.collapse.map((path) => {
      const column = findColumn(path, columns);
      if (column === undefined) throw new UnknownField({ key: ["collapse"], path, columns });
      return column;
    }),
    withFields: (cells: Fields): Either.Either<Fields, Fault>[] => rowsOf(cells).map(withAdded),
    splitOf: (fields: Fields): string | undefined => split?.text(fields).trim(),
    passes: (fields: Fields): boolean => filter.every(({ from, test }) => test(from.values(fields))),
    references: (fields: Fields): Either.Either<References, Fault> =>
      referencesOf(mapping, {
        answers: answer?.values(fields),
        incorrect: incorrect === undefined ? undefined : fields[incorrect],
        options: optionsOf(fields),
        optionList: options[0]?.isList ? fields[options[0].column] : undefined,
        question: () =>
          inputs.length > 0 ? inputs.map((each) => each.text(fields)) : questionCells(fields, answerColumns),
      }),
    gaps: (): string[] =>
      readers
        .filter(({ missed }) => missed > 0)
        .map(({ found, missed, declared }) => {
          if (found === 0 && declared.key[0] !== "answer") throw new UnknownField(declared);
          return `${quoted(declared.path)} is absent from ${counted(missed, "row")}, and taken as empty`;
        }),
  };
};
