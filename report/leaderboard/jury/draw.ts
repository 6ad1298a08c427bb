// The random order in which a result's replies are drawn for rating. The order follows from the result alone, so anyone
// can repeat the draw. A set of rated replies is a random sample if it is the start of that order.
import * as Arr from "effect/Array";
import * as Order from "effect/Order";
import { digestOfJson } from "../../../cache/digest.ts";
import type { RatingItem } from "./items.ts";

/**
 * Sorting by a hash shuffles the replies. The first hash is of the instance's id alone, so that every model is rated on
 * the same instances, and their differences are paired. The second order is that of the sheets of Titer's first release.
 * Neither may ever change, or the ratings that people have made would stop counting as a random sample.
 */
const SORT_KEYS = [
  ({ instance }: RatingItem): string => digestOfJson(["rating draw", instance]),
  ({ code }: RatingItem): string => code,
] as const;

interface Draw {
  /** Every reply that the jury scored, in the order of the draw. */
  readonly order: readonly RatingItem[];
  /** The start of that order, up to the last reply that has a rating. */
  readonly drawn: readonly RatingItem[];
}

/** Gives the draw that the rated replies fit best. `items` are those of one result. */
export const drawOf = (items: readonly RatingItem[], isRated: (item: RatingItem) => boolean): Draw => {
  const scored = items.filter(({ juryScore }) => juryScore !== undefined);
  const drawBy = (keyOf: (item: RatingItem) => string): Draw => {
    const order = Arr.sortWith(scored, keyOf, Order.string);
    return { order, drawn: order.slice(0, order.findLastIndex(isRated) + 1) };
  };
  const [usual, released] = [drawBy(SORT_KEYS[0]), drawBy(SORT_KEYS[1])];
  return released.drawn.length < usual.drawn.length ? released : usual;
};

/** The share of the drawn replies that may lack a rating. The interval allows for any rating that they could have had. */
const MAX_SKIPPED = 0.05;

export const hasTooManyGaps = (rated: number, skipped: number): boolean => skipped > MAX_SKIPPED * (rated + skipped);

/** The longest start of `order` that ends in a rated reply and has few enough gaps. It is empty if there is none. */
export const longestSample = (order: readonly RatingItem[], isRated: (item: RatingItem) => boolean): RatingItem[] => {
  let [rated, end] = [0, 0];
  for (const [position, item] of order.entries()) {
    if (!isRated(item)) continue;
    rated++;
    if (!hasTooManyGaps(rated, position + 1 - rated)) end = position + 1;
  }
  return order.slice(0, end);
};
