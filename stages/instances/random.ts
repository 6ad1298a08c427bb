// The random draws of NumPy's legacy generator and of Python's `random`, which both use the Mersenne Twister (MT19937).
// They are written by hand because Titer must pick the same rows as HELM, and that depends on how each seeds and draws.
import { sha512Of } from "../../cache/digest.ts";

const STATE_WORDS = 624;
const MIDDLE_WORD = 397;

const seededState = (seed: number): Uint32Array => {
  const state = new Uint32Array(STATE_WORDS);
  state[0] = seed;
  for (let i = 1; i < STATE_WORDS; i++) {
    const last = state[i - 1] ?? 0;
    state[i] = Math.imul(1812433253, last ^ (last >>> 30)) + i;
  }
  return state;
};

/** Gives 32 bits at each call, and changes `state` as it goes. */
const mersenneTwister = (state: Uint32Array): (() => number) => {
  const word = (index: number): number => state[index % STATE_WORDS] ?? 0;
  let position = 0;
  return (): number => {
    const joined = (word(position) & 0x80000000) | (word(position + 1) & 0x7fffffff);
    let value = word(position + MIDDLE_WORD) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[position] = value;
    position = (position + 1) % STATE_WORDS;
    value ^= value >>> 11;
    value ^= (value << 7) & 0x9d2c5680;
    value ^= (value << 15) & 0xefc60000;
    return (value ^ (value >>> 18)) >>> 0;
  };
};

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

const WORD = 2n ** 32n;

/** Python makes a number of a text by joining its bytes and their SHA-512 digest. */
const numberOf = (seed: number | string): bigint =>
  typeof seed === "number" ? BigInt(seed) : BigInt(`0x${Buffer.from(seed).toString("hex")}${sha512Of(seed)}`);

/** Python seeds with a list of 32-bit words, even when there is only one. */
const stateFor = (seed: bigint): Uint32Array => {
  const key = [Number(seed % WORD)];
  for (let rest = seed / WORD; rest > 0n; rest /= WORD) key.push(Number(rest % WORD));
  const state = seededState(19650218);
  let at = 1;
  const mix = (factor: number, added: number): void => {
    const last = state[at - 1] ?? 0;
    state[at] = ((state[at] ?? 0) ^ Math.imul(last ^ (last >>> 30), factor)) + added;
    if (++at < STATE_WORDS) return;
    state[0] = state[STATE_WORDS - 1] ?? 0;
    at = 1;
  };
  for (let step = 0; step < Math.max(STATE_WORDS, key.length); step++)
    mix(1664525, (key[step % key.length] ?? 0) + (step % key.length));
  for (let step = 1; step < STATE_WORDS; step++) mix(1566083941, -at);
  state[0] = 0x80000000;
  return state;
};

export interface PythonRandom {
  /** `random()` */
  readonly fraction: () => number;
  readonly choice: <A>(items: readonly A[]) => A;
  /** `randrange(limit)` */
  readonly below: (limit: number) => number;
  /** `shuffle`, on a copy. */
  readonly shuffled: <A>(items: readonly A[]) => A[];
}

/** The draws that Python's `random` gives after `seed(n)`, for a whole number or a text. */
export const pythonRandom = (seed: number | string): PythonRandom => {
  const next = mersenneTwister(stateFor(numberOf(seed)));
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
  return {
    below,
    shuffled,
    fraction: (): number => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53,
    choice: <A>(items: readonly A[]): A => items[below(items.length)] as A,
  };
};
