// How much two sequences have in common.

/** Counts the items that two lists share. Each item is paired at most once. */
export const sharedItems = <Item>(a: readonly Item[], b: readonly Item[]): number => {
  const unpaired = new Map<Item, number>();
  for (const item of a) unpaired.set(item, (unpaired.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of b) {
    const left = unpaired.get(item);
    if (!left) continue;
    shared++;
    unpaired.set(item, left - 1);
  }
  return shared;
};

/** With this many bits, the sum of two words and a carry still fits in one of V8's fast small integers. */
const WORD_BITS = 29;

/**
 * The length of the longest common subsequence of two lists of integers below `kinds`, by the bit-parallel method.
 * A word holds a strip of the textbook table's row, with a zero bit where the length grows. The strips are done one
 * after another, so memory is linear in the input.
 */
export const sharedInOrder = (a: readonly number[], b: readonly number[], kinds: number): number => {
  const ones = 2 ** WORD_BITS - 1;
  const places = new Int32Array(kinds);
  const carries = new Uint8Array(b.length);
  let length = 0;
  for (let start = 0; start < a.length; start += WORD_BITS) {
    const strip = a.slice(start, start + WORD_BITS);
    for (const [bit, item] of strip.entries()) places[item] = (places[item] ?? 0) | (1 << bit);
    let row = ones;
    for (let index = 0; index < b.length; index++) {
      const matches = row & (places[b[index] ?? 0] ?? 0);
      const sum = row + matches + (carries[index] ?? 0);
      carries[index] = sum >>> WORD_BITS;
      row = (sum | (row - matches)) & ones;
    }
    for (let zeros = row ^ ones; zeros !== 0; zeros &= zeros - 1) length++;
    for (const item of strip) places[item] = 0;
  }
  return length;
};
