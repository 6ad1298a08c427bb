// The days on which a result's replies were received. A manifest holds no time, so that equal results have equal ids.
// These dates come from the ledger. A bundle carries them beside its manifests, and an import keeps them in the log.
import * as Schema from "effect/Schema";
import { Day } from "../benchmarks/schema/fields.ts";
import { labelUnder } from "../stages/perturbation.ts";
import { repliersOf } from "./cited.ts";
import { byName, type CitedModel, type Manifest } from "./manifest.ts";

/** The first and the last day, in UTC. */
const Period = Schema.Tuple(Day, Day);
export type Period = typeof Period.Type;

/**
 * A period for each participant whose calls can all be dated, by the label of its node. A simulated participant shares
 * the node, and so the period, of the model that it talks to. The calls under each perturbation have their own node.
 */
export const CallDates = byName(Period);
export type CallDates = typeof CallDates.Type;

/** A built-in model and a column of the data give replies without a call. */
export const isCalled = ({ endpoint }: CitedModel): boolean => !("built_in" in endpoint || "column" in endpoint);

/** The shortest period that holds all of these. */
export const spanOf = (periods: readonly Period[]): Period | undefined => {
  const days = periods.flat().sort();
  const [first, last] = [days[0], days.at(-1)];
  return first && last ? [first, last] : undefined;
};

/** The period of all the calls of the participant whose node has this label, including those under perturbations. */
export const periodOf = ({ stability, nodes }: Manifest, calls: CallDates, label: string): Period | undefined => {
  const perturbed = (stability?.perturbations ?? [])
    .filter(({ changed }) => changed > 0)
    .map((perturbation) => labelUnder(label, perturbation.label))
    .filter((each) => nodes.some(({ node }) => node === each));
  const periods = [label, ...perturbed].map((each) => calls[each]);
  return periods.every((period) => period !== undefined) ? spanOf(periods) : undefined;
};

/**
 * The dates as a log line keeps them: by the digest of the output that holds the replies. A later result on the same
 * replies, such as one with another metric, then finds them too.
 */
export const loggedDates = (manifest: Manifest, calls: CallDates = {}): CallDates | undefined => {
  const dated = repliersOf(manifest).flatMap(({ node }) => {
    const period = calls[node.node];
    return period ? [[node.output.digest, period] as const] : [];
  });
  return dated.length > 0 ? Object.fromEntries(dated) : undefined;
};
