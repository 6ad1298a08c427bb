// Counts one run's calls, tokens and dollars for each model. A request that several runs share is counted for the first
// of them.
import { getOrCreate } from "../../base/collections.ts";
import type { Request } from "../request.ts";
import { likelyInput, mostTokens, type Tokens } from "./tokens.ts";

export interface Charge extends Tokens {
  readonly dollars: number;
}

export class Tally {
  readonly made = new Map<
    string,
    { calls: number; input: number; output: number; cache_write: number; dollars: number }
  >();
  /**
   * The calls that are needed and were not sent. `quoting` counts those whose prompt will quote a reply that doesn't
   * exist yet, as a judge's does.
   */
  readonly needed = new Map<string, { calls: number; input: number; mostOutput: number; quoting: number }>();

  addMade(model: string, { input, output, cache_write = 0, dollars }: Charge, calls = 1): void {
    const sum = getOrCreate(this.made, model, () => ({ calls: 0, input: 0, output: 0, cache_write: 0, dollars: 0 }));
    sum.calls += calls;
    sum.input += input;
    sum.output += output;
    sum.cache_write += cache_write;
    sum.dollars += dollars;
  }

  addNeeded(model: string, request: Request, quoting: boolean): void {
    const sum = getOrCreate(this.needed, model, () => ({ calls: 0, input: 0, mostOutput: 0, quoting: 0 }));
    sum.calls++;
    sum.input += likelyInput(request);
    sum.mostOutput += mostTokens(request).output;
    sum.quoting += Number(quoting);
  }

  callsIn(kind: "made" | "needed"): number {
    return [...this[kind].values()].reduce((sum, { calls }) => sum + calls, 0);
  }
}
