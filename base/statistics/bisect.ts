/** Where a condition that holds at `high`, and not at `low`, starts to hold. The answer is above `low`. */
export const bisect = (low: number, high: number, holds: (x: number) => boolean, steps = 60): number => {
  if (steps === 0) return high;
  const middle = (low + high) / 2;
  return holds(middle) ? bisect(low, middle, holds, steps - 1) : bisect(middle, high, holds, steps - 1);
};
