// Seeded random numbers. They use only 32-bit integer arithmetic, so they are the same on every machine. They are
// written here because results depend on the exact sequence, which a library could change.

/** Each call gives a number from 0 up to, but not including, 1. */
type Random = () => number;

const WARM_UP = 15;

/** Doty-Humphrey's Small Fast Counting generator, sfc32. */
export const seededRandom = (seed: number): Random => {
  const state = Int32Array.of(0, seed, seed / 2 ** 32, 1);
  const next: Random = () => {
    const b = state[1] as number;
    const c = state[2] as number;
    const counter = state[3] as number;
    const output = ((state[0] as number) + b + counter) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + output;
    state[3] = counter + 1;
    return (output >>> 0) / 2 ** 32;
  };
  for (let round = 0; round < WARM_UP; round++) next();
  return next;
};
