// The random draws of NumPy's legacy generator and of Python's `random`, which both use the Mersenne Twister (MT19937).
// They are written by hand because Titer must pick the same rows as HELM, and that depends on how each seeds and draws.
export const STATE_WORDS = 624;
const MIDDLE_WORD = 397;

export const seededState = (seed: number): Uint32Array => {
  const state = new Uint32Array(STATE_WORDS);
  state[0] = seed;
  for (let i = 1; i < STATE_WORDS; i++) {
    const last = state[i - 1] ?? 0;
    state[i] = Math.imul(1812433253, last ^ (last >>> 30)) + i;
  }
  return state;
};

/** Gives 32 bits at each call, and changes `state` as it goes. */
export const mersenneTwister = (state: Uint32Array): (() => number) => {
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
