// The probability distributions behind Titer's tests and intervals: beta, binomial, F, Student's t, and Wilson's
// interval from the normal.
//
// The statistics are written here, and not taken from a library, because manifests hold their last digits. Those must
// not change when a dependency does.
import type { Interval } from "./moments.ts";

/** Finds by bisection where a condition starts to hold. It must hold at `high` and not at `low`. */
export const bisect = (low: number, high: number, holds: (x: number) => boolean, steps = 60): number => {
  if (steps === 0) return high;
  const middle = (low + high) / 2;
  return holds(middle) ? bisect(low, middle, holds, steps - 1) : bisect(middle, high, holds, steps - 1);
};

/** After this many tries, `bisectRising` leaves the rest of the search to plain bisection. */
const SECANT_STEPS = 12;

/**
 * Gives exactly what `bisect` gives for the condition `rising(x) >= 0`, with far fewer calls of a smooth function. The
 * secant method starts from two guesses and closes in on the answer. Bisection then skips each point that is outside
 * the range which that has left.
 */
export const bisectRising = (
  [low, high]: Interval,
  rising: (x: number) => number,
  guesses: Interval,
  steps: number,
): number => {
  let [below, above] = [low, high];
  const valueAt = (x: number): number => {
    const value = rising(x);
    if (value >= 0) above = Math.min(above, x);
    else below = Math.max(below, x);
    return value;
  };
  const resolution = (high - low) / 2 ** steps;
  let [previous, x] = guesses;
  let previousValue = valueAt(previous);
  for (let step = 0; step < SECANT_STEPS && x > low && x < high; step++) {
    const value = valueAt(x);
    [previous, previousValue, x] = [x, value, x - (value * (x - previous)) / (value - previousValue)];
    if (Math.abs(x - previous) < Math.sqrt(resolution) / 100) {
      // The next guess is then much closer than one step of the bisection, so the points on each side of it settle it.
      const nearest = low + Math.floor((x - low) / resolution) * resolution;
      for (const point of [nearest, nearest + resolution]) if (point > below && point < above) valueAt(point);
      break;
    }
  }
  return bisect(low, high, (point) => point >= above || (point > below && valueAt(point) >= 0), steps);
};

/** Uses Stirling's series. A small `x` is first shifted up to where the series is exact to the last digit. */
const logGamma = (x: number): number => {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const inverse = 1 / (x * x);
  const series = 1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse * (1 / 1680 - inverse / 1188)));
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series / x;
};

const MAX_TERMS = 10_000;
const TINY = 1e-300;

/** The continued fraction 1 + d₁/(1 + d₂/(1 + …)) of DLMF 8.17.22, evaluated by Lentz's method. */
const continuedFraction = (x: number, a: number, b: number): number => {
  let [value, upper, lower] = [1, 1, 0];
  for (let term = 1; term <= MAX_TERMS; term++) {
    const m = Math.floor(term / 2);
    const d = (x * (term % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m))) / ((a + term - 1) * (a + term));
    lower = 1 / (1 + d * lower || TINY);
    upper = 1 + d / upper || TINY;
    value *= upper * lower;
    if (Math.abs(upper * lower - 1) < 1e-15) break;
  }
  return value;
};

/** The distribution function of one beta distribution. It is much faster than `betaCdf` for many values of x. */
export const betaCdfOf = (a: number, b: number): ((x: number) => number) => {
  const [ofSum, ofA, ofB] = [logGamma(a + b), logGamma(a), logGamma(b)];
  return (x: number): number => {
    if (x <= 0 || x >= 1) return x <= 0 ? 0 : 1;
    const front = Math.exp(a * Math.log(x) + b * Math.log1p(-x) + ofSum - ofA - ofB);
    // The fraction converges quickly only below the mean.
    return x < (a + 1) / (a + b + 2)
      ? front / (a * continuedFraction(x, a, b))
      : 1 - front / (b * continuedFraction(1 - x, b, a));
  };
};

/** P(X ≤ x), the regularised incomplete beta function. */
export const betaCdf = (x: number, a: number, b: number): number => betaCdfOf(a, b)(x);

export const betaQuantile = (mass: number, a: number, b: number): number => {
  const cdf = betaCdfOf(a, b);
  return bisect(0, 1, (x) => cdf(x) >= mass);
};

/** The probability of `count` or more successes. */
export const binomialTail = (count: number, trials: number, chance: number): number => {
  if (count <= 0) return 1;
  return count > trials ? 0 : betaCdf(chance, count, trials - count + 1);
};

export const fQuantile = (mass: number, df: number, errorDf: number): number => {
  const x = betaQuantile(mass, df / 2, errorDf / 2);
  return (errorDf * x) / (df * (1 - x));
};

/** P(|T| ≤ t), where t = √df · tan(angle). For a whole number of degrees of freedom, this is a finite series. */
const centralMass = (angle: number, df: number): number => {
  const cosine = Math.cos(angle);
  const odd = df % 2;
  let sum = 0;
  for (let power = odd, term = odd ? cosine : 1; power <= df - 2; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
};

/** The t for which P(|T| ≤ t) is `mass`. It does not use `bisect`, which would change the last digit in manifests. */
export const tCritical = (mass: number, df: number): number => {
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (centralMass(middle, df) < mass) low = middle;
    else high = middle;
  }
  return Math.sqrt(df) * Math.tan(low);
};

/** The t that leaves 2.5% in each tail. */
export const tCritical95 = (df: number): number => tCritical(0.95, df);

/** The standard normal value that leaves 2.5% in each tail. */
export const Z_95 = 1.959963984540054;

/** Wilson's 95% score interval for a proportion. */
export const wilson = (share: number, n: number): Interval => {
  const weight = (Z_95 * Z_95) / n;
  const centre = (share + weight / 2) / (1 + weight);
  const half = (Z_95 * Math.sqrt((share * (1 - share) + weight / 4) / n)) / (1 + weight);
  return [share === 0 ? 0 : centre - half, share === 1 ? 1 : centre + half];
};
