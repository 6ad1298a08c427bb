// Gives access to a result's instances. When two results are shown side by side, their instances are matched by id.
import type { Chunked, InstanceIndex, Question, ResultData, ShownTrial } from "../data.ts";
import { load, recordsOf } from "./loading.ts";
import type { PageResult } from "./overview.ts";

/** One result in a side-by-side view. Every `position` is an instance's position in the first result. */
export interface Side {
  readonly result: PageResult;
  readonly index: InstanceIndex;
  readonly valueAt: (position: number) => number | null;
  readonly flagsAt: (position: number) => number;
  readonly trialsAt: (position: number) => Promise<readonly ShownTrial[]>;
  /** Undefined where scores are not simply right or wrong. */
  readonly isWrongAt: ((position: number) => boolean) | undefined;
}

export const sideOf = (result: PageResult, index: InstanceIndex, ids: readonly string[] = index.ids): Side => {
  const places = ids === index.ids ? undefined : new Map(index.ids.map((id, position) => [id, position]));
  const own = (position: number): number => (places ? (places.get(ids[position] ?? "") ?? -1) : position);
  const records = recordsOf<readonly ShownTrial[]>(result.part, index);
  const valueAt = (position: number): number | null => index.values[own(position)] ?? null;
  const { range, lower_is_better, metric } = result.column;
  const isMain = metric === index.metric;
  const right = isMain && lower_is_better ? 0 : 1;
  const isRightOrWrong = index.isBinary && (!isMain || (range?.[1] ?? 1) === 1);
  return {
    result,
    index,
    valueAt,
    flagsAt: (position: number): number => index.flags[own(position)] ?? 0,
    trialsAt: async (position: number): Promise<readonly ShownTrial[]> =>
      (own(position) < 0 ? undefined : await records(own(position))) ?? [],
    isWrongAt: isRightOrWrong ? (position: number): boolean => (valueAt(position) ?? right) !== right : undefined,
  };
};

export const loadSecondSide = async (first: Side, other: PageResult): Promise<Side> => {
  const { instances } = await load<ResultData>(other.part);
  if (instances === null) throw new Error(`The report has no instances for ${other.cell.model}.`);
  return sideOf(other, instances, first.index.ids);
};

export type QuestionReader = (position: number) => Promise<Question | undefined>;

export const questionsOf = async ({ text }: InstanceIndex): Promise<QuestionReader> =>
  typeof text === "string"
    ? (): Promise<undefined> => Promise.resolve(undefined)
    : recordsOf<Question>(text.questions, await load<Chunked>(text.questions));

export const hasText = ({ index }: Side): boolean => typeof index.text !== "string";
