// Counts one run's calls, tokens and dollars for each model. A request that several runs share is counted for the first
// of them.

import { getOrCreate } from "../../base/collections.ts";
import type { Foreseen } from "../caller.ts";
import type { Request } from "../request.ts";
import { likelyInput, mostTokens, type Tokens } from "./tokens.ts";

export interface Charge extends Tokens {
  readonly dollars: number;
}

export interface Needed {
  calls: number;
  input: number;
  mostOutput: number;
  /** How often their prompts will quote a reply that doesn't exist yet, as a judge's prompt does once. */
  quoting: number;
}

const NONE_NEEDED: Readonly<Needed> = { calls: 0, input: 0, mostOutput: 0, quoting: 0 };

export class Tally {
  readonly made = new Map<
    string,
    { calls: number; input: number; output: number; cache_write: number; dollars: number }
  >();
  /** The calls that are needed and were not sent. `atMost` also has the turns that an episode may end before. */
  readonly needed = new Map<string, Needed & { readonly atMost: Needed }>();

  addMade(model: string, { input, output, cache_write = 0, dollars }: Charge, calls = 1): void {
    const sum = getOrCreate(this.made, model, () => ({ calls: 0, input: 0, output: 0, cache_write: 0, dollars: 0 }));
    sum.calls += calls;
    sum.input += input;
    sum.output += output;
    sum.cache_write += cache_write;
    sum.dollars += dollars;
  }

  addNeeded(
    model: string,
    request: Request,
    { quotes, mostQuotes = quotes, isCertain }: Foreseen = { quotes: 0, isCertain: true },
  ): void {
    const needed = getOrCreate(this.needed, model, () => ({ ...NONE_NEEDED, atMost: { ...NONE_NEEDED } }));
    const [input, { output }] = [likelyInput(request), mostTokens(request)];
    for (const sum of isCertain ? [needed, needed.atMost] : [needed.atMost]) {
      sum.calls++;
      sum.input += input;
      sum.mostOutput += output;
      sum.quoting += sum === needed ? quotes : mostQuotes;
    }
  }

  get mostCallsNeeded(): number {
    return [...this.needed.values()].reduce((sum, { atMost }) => sum + atMost.calls, 0);
  }

  callsIn(kind: "made" | "needed"): number {
    return [...this[kind].values()].reduce((sum, { calls }) => sum + calls, 0);
  }
}
