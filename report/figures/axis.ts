// Chooses the range and the ticks of an axis, so that it starts and ends on round numbers.
import type { Interval } from "../leaderboard/leaderboard.ts";
import { SMALL_SIZE, widest } from "./text.ts";

export interface AxisScale {
  /** A value's position on the axis, from 0 at its start to 1 at its end. */
  readonly share: (value: number) => number;
  readonly ticks: readonly { readonly value: number; readonly text: string }[];
}

/** The number is parsed from text, because `**` is not exact for every power of ten. */
const scientific = (digits: number, power: number): number => Number(`${digits}e${power}`);

const powerOf = (value: number): number => Number(value.toExponential().split("e")[1]);

const EPSILON = 1e-9;

/** If all values are equal, the axis is widened around them. `bounds` keep it within the metric's range. */
export const linearScale = (values: readonly number[], maxSteps: number, bounds: Interval | null = null): AxisScale => {
  let [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
  if (high - low <= EPSILON * Math.max(1, Math.abs(high))) {
    const margin = Math.abs(high) > 1e-6 ? Math.abs(high) / 10 : 0.1;
    low = Math.min(low, Math.max(bounds?.[0] ?? -Infinity, low - margin));
    high = Math.max(high, Math.min(bounds?.[1] ?? Infinity, high + margin));
    if (low === high) high += margin;
  }
  for (let power = powerOf((high - low) / maxSteps); ; power++) {
    for (const digits of [1, 2, 2.5, 5]) {
      const step = scientific(digits, power);
      const [first, last] = [Math.floor(low / step + EPSILON), Math.ceil(high / step - EPSILON)];
      if (last - first > maxSteps) continue;
      const decimals = Math.min(20, Math.max(0, (digits === 2.5 ? 1 : 0) - power));
      return {
        share: (value) => (value / step - first) / (last - first),
        ticks: Array.from({ length: last - first + 1 }, (_, index) => {
          const value = (first + index) * step;
          return { value, text: value.toFixed(decimals).replace("-", "−") };
        }),
      };
    }
  }
};

/** The ticks that get a label on a horizontal axis: all of them, or every second or third if they would touch. */
export const labelledTicks = ({ ticks, share }: AxisScale, length: number): AxisScale["ticks"] => {
  const needed =
    widest(
      ticks.map(({ text }) => text),
      SMALL_SIZE,
    ) + 6;
  const gaps = ticks.slice(1).map(({ value }, index) => (share(value) - share(ticks[index]?.value ?? value)) * length);
  const every = Math.max(1, Math.ceil(needed / Math.min(...gaps)));
  return ticks.filter((_, index) => index % every === 0);
};

/** A logarithmic axis for amounts of money, which must be above zero. */
export const dollarScale = (amounts: readonly number[]): AxisScale => {
  const [low, high] = [Math.min(...amounts) / 1.15, Math.max(...amounts) * 1.15];
  const powers = Array.from({ length: powerOf(high) - powerOf(low) + 2 }, (_, index) => powerOf(low) + index);
  const all = powers.flatMap((power) =>
    (powers.length > 5 ? [1] : [1, 2, 5]).map((digit) => {
      const value = scientific(digit, power);
      return {
        value,
        text: `$${power < 0 ? value.toFixed(Math.min(20, Math.max(2, -power))) : value.toLocaleString("en-US")}`,
      };
    }),
  );
  const ticks = all.slice(
    all.findLastIndex(({ value }) => value <= low),
    all.findIndex(({ value }) => value >= high) + 1,
  );
  const [first, last] = [Math.log(ticks[0]?.value ?? low), Math.log(ticks.at(-1)?.value ?? high)];
  return { share: (value) => (Math.log(value) - first) / (last - first), ticks };
};
