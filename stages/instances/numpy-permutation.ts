// The permutation that NumPy's legacy generator gives for a seed: a Fisher-Yates shuffle driven by MT19937.
import { mersenneTwister, seededState } from "./mersenne-twister.ts";

/** The permutation that NumPy's legacy generator gives for a seed, by a Fisher-Yates shuffle. */
export const numpyPermutation = (length: number, seed = 0): Uint32Array => {
  const next = mersenneTwister(seededState(seed));
  const order = Uint32Array.from({ length }, (_, index) => index);
  for (let last = length - 1; last > 0; last--) {
    // NumPy masks each draw to the bits it needs, and draws again if that is still too large.
    const mask = 0xffffffff >>> Math.clz32(last);
    let pick = next() & mask;
    while (pick > last) pick = next() & mask;
    [order[last], order[pick]] = [order[pick] ?? 0, order[last] ?? 0];
  }
  return order;
};
