// The draws that Python's `random` gives after `seed(n)`, for a whole number n.
import { mersenneTwister, STATE_WORDS, seededState } from "./mersenne-twister.ts";

const WORD = 2 ** 32;

/** Python seeds with a list of 32-bit words, even when there is only one. */
const stateFor = (seed: number): Uint32Array => {
  const key = seed < WORD ? [seed] : [seed % WORD, Math.floor(seed / WORD)];
  const state = seededState(19650218);
  let at = 1;
  const mix = (factor: number, added: number): void => {
    const last = state[at - 1] ?? 0;
    state[at] = ((state[at] ?? 0) ^ Math.imul(last ^ (last >>> 30), factor)) + added;
    if (++at < STATE_WORDS) return;
    state[0] = state[STATE_WORDS - 1] ?? 0;
    at = 1;
  };
  for (let step = 0; step < STATE_WORDS; step++) mix(1664525, (key[step % key.length] ?? 0) + (step % key.length));
  for (let step = 1; step < STATE_WORDS; step++) mix(1566083941, -at);
  state[0] = 0x80000000;
  return state;
};

interface PythonRandom {
  /** `randrange(limit)` */
  readonly below: (limit: number) => number;
  /** `shuffle`, on a copy. */
  readonly shuffled: <A>(items: readonly A[]) => A[];
}

/** The draws that Python's `random` gives after `seed(n)`, for a whole number n. */
export const pythonRandom = (seed: number): PythonRandom => {
  const next = mersenneTwister(stateFor(seed));
  const below = (limit: number): number => {
    for (;;) {
      const pick = next() >>> Math.clz32(limit);
      if (pick < limit) return pick;
    }
  };
  const shuffled = <A>(items: readonly A[]): A[] => {
    const order = [...items];
    for (let last = order.length - 1; last > 0; last--) {
      const pick = below(last + 1);
      [order[last], order[pick]] = [order[pick] as A, order[last] as A];
    }
    return order;
  };
  return { below, shuffled };
};
