// Limits the memory that a long command uses. On a large machine, V8 would let the heap grow to four times the size
// of the live data before it collects garbage.
const GROWTH_PERCENT = 70;
const DELAY_MILLIS = 1000;

let isLimited = false;

const setGrowth = (percent: number): void =>
  (require("node:v8") as typeof import("node:v8")).setFlagsFromString(`--heap-growing-percent=${percent}`);

/** The limit is set after a delay, because Node's own modules load more slowly once a V8 flag has changed. */
export const limitHeapGrowthSoon = (): void => {
  setTimeout(() => {
    isLimited = true;
    setGrowth(GROWTH_PERCENT);
  }, DELAY_MILLIS).unref();
};

/** V8 accepts cached bytecode only under the flags that it was made with, so it is always made and read with the defaults. */
export const withDefaultFlags = <A>(action: () => A): A => {
  if (!isLimited) return action();
  setGrowth(0);
  try {
    return action();
  } finally {
    setGrowth(GROWTH_PERCENT);
  }
};
