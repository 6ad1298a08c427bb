// The readers of each edition. A metric takes its reader from here, so that a replay reads as the result's edition did.
import type { Edition } from "../../edition.ts";
import * as Edition2 from "./edition-2.ts";
import { readChoice } from "./read-choice.ts";
import { readLabel } from "./read-label.ts";
import { matchesValue } from "./read-value.ts";

export interface Readers {
  readonly readChoice: typeof readChoice;
  readonly readLabel: typeof readLabel;
  readonly matchesValue: typeof matchesValue;
}

export const READERS: Readonly<Record<Edition, Readers>> = { 2: Edition2, 3: { readChoice, readLabel, matchesValue } };
