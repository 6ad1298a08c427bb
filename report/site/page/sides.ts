// Gives access to a result's instances. When two results are shown side by side, their instances are matched by id.
import type { Chunked, InstanceIndex, MetricValues, Question, ResultData, ShownTrial } from "../data.ts";
import { load, recordsOf } from "./loading.ts";
import { nameOf, type PageResult, results } from "./overview.ts";

/** One result in a side-by-side view. Every `position` is an instance's position in the first result. */
export interface Side {
  readonly result: PageResult;
  readonly index: InstanceIndex;
  /** False for an instance that is not in this result's sample. */
  readonly has: (position: number) => boolean;
  readonly valueAt: (position: number) => number | null;
  readonly flagsAt: (position: number) => number;
  readonly questionAt: (position: number) => Promise<Question | undefined>;
  readonly trialsAt: (position: number) => Promise<readonly ShownTrial[]>;
  /** Undefined where scores are not simply right or wrong. */
  readonly isWrongAt: ((position: number) => boolean) | undefined;
}

export type Sides = readonly [Side, ...Side[]];

/** The results that have the same rows: those of other models, and those of other prompts. Its own column is first. */
export const comparableWith = (result: PageResult): PageResult[] => [
  ...results.filter((other) => other !== result && other.column === result.column),
  ...results.filter(({ column, rows }) => column !== result.column && rows.some((each) => result.rows.includes(each))),
];

const valuesOf = async (part: string, index: InstanceIndex, metric: string): Promise<MetricValues | undefined> =>
  metric === index.metric ? index : (await load<MetricValues[]>(part, "values")).find((each) => each.metric === metric);

const sideOf = async (
  result: PageResult,
  index: InstanceIndex,
  metric: string,
  ids: readonly string[],
): Promise<Side> => {
  const places = ids === index.ids ? undefined : new Map(index.ids.map((id, position) => [id, position]));
  const own = (position: number): number => (places ? (places.get(ids[position] ?? "") ?? -1) : position);
  const has = (position: number): boolean => own(position) >= 0;
  const { text } = index;
  const questions =
    typeof text === "string" ? undefined : recordsOf<Question>(text.questions, await load<Chunked>(text.questions));
  const records = recordsOf<readonly ShownTrial[]>(result.part, index);
  const { values = [], right = null } = (await valuesOf(result.part, index, metric)) ?? {};
  const valueAt = (position: number): number | null => values[own(position)] ?? null;
  return {
    result,
    index,
    has,
    valueAt,
    flagsAt: (position: number): number => index.flags[own(position)] ?? 0,
    questionAt: async (position: number): Promise<Question | undefined> =>
      has(position) ? questions?.(own(position)) : undefined,
    trialsAt: async (position: number): Promise<readonly ShownTrial[]> =>
      (has(position) ? await records(own(position)) : undefined) ?? [],
    isWrongAt: right === null ? undefined : (position: number): boolean => (valueAt(position) ?? right) !== right,
  };
};

/** Both sides are scored by the same metric. */
export const loadSides = async (
  result: PageResult,
  index: InstanceIndex,
  metric: string,
  other: PageResult | undefined,
): Promise<Sides> => {
  const first = await sideOf(result, index, metric, index.ids);
  if (other === undefined) return [first];
  const { instances } = await load<ResultData>(other.part);
  if (instances === null) throw new Error(`The report has no instances for ${other.cell.run}.`);
  return [first, await sideOf(other, instances, metric, index.ids)];
};

export const hasText = ({ text }: InstanceIndex): boolean => typeof text !== "string";

/** The model's name, with the column's if the results are not all in one. */
export const titleOf = ({ cell, column }: PageResult, among: readonly { readonly result: PageResult }[]): string =>
  among.every(({ result }) => result.column === column)
    ? nameOf(cell.model)
    : `${nameOf(cell.model)} on ${column.title}`;
