// Parses the values that flags take. Commander prints an InvalidArgumentError after the flag's name and value.
import { InvalidArgumentError } from "commander";

/** For a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const parseCount = (text: string): number => {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
};

export const parseDollars = (text: string): number => {
  if (!/^\$?(\d+\.?\d*|\.\d+)(e-\d+)?$/.test(text))
    throw new InvalidArgumentError("Give a sum in dollars, like 25 or 0.50.");
  return Number(text.replace("$", ""));
};

export const parseInteger = (text: string): number => {
  if (!/^[+-]?\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
};

export const parsePort = (text: string): number => {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number up to 65535.");
  return Number(text);
};

export const parsePositive = (text: string): number => {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError("Give a number above 0, like 0.25.");
  return Number(text);
};
