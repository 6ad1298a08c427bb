// Student's t for whole degrees of freedom, where its distribution is a finite series in one angle.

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
