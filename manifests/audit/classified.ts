// Reads the values behind a classification's clinical measures. A result that stores none, because it asked for none,
// gets them from its rows and replies, so that its F1 can still be compared and broken down.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { AVERAGED_F1, CLASSES_NODE, measuresOf } from "../../stages/classes.ts";
import { editionOfFormat } from "../../stages/edition.ts";
import { classesStage } from "../../stages/metric/classes.ts";
import type { Classes } from "../../stages/records.ts";
import type { Classified } from "../../stages/summarize/pooled.ts";
import { modelUnderTest, nodesOf, sampleNodeOf } from "../cited.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, mapOutput, visitOutput } from "./outputs.ts";
import { clustersOf } from "./values.ts";

/** The result's classes, if the metric is one of their measures and is not a file of attached scores. */
export const classesFor = ({ classes, confusion, attached }: Manifest, metric: string): Classes | undefined => {
  const known = classes ?? (confusion && { labels: confusion.labels, positive: null, multiple: false });
  if (known === undefined || attached?.some((each) => each.metric === metric)) return undefined;
  return [...measuresOf(known), ...(confusion ? AVERAGED_F1 : [])].includes(metric) ? known : undefined;
};

export const storedClassValues = (manifest: Manifest): CitedNode | undefined =>
  nodesOf(manifest, "values").find(({ stage }) => stage === classesStage.name);

export const classValuesNode = (
  manifest: Manifest,
  classes: Classes,
): Effect.Effect<CitedNode, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const stored = storedClassValues(manifest);
    if (stored) return stored;
    const [instances, replies] = [sampleNodeOf(manifest), modelUnderTest(manifest)?.node];
    if (!instances || !replies || !(yield* allSound([instances.output, replies.output])))
      return yield* inputError(
        {},
        `this store lacks the rows and replies of ${manifest.name}, and its values don't say which labels were given.`,
        'Use the store that made it. A result keeps those values if its benchmark has "positive_label".',
      );
    // The stage trusts its inputs, and these may come from someone else's bundle.
    yield* visitOutput(manifest, instances, "instances", () => undefined);
    yield* visitOutput(manifest, replies, "replies", () => undefined);
    const { output } = yield* classesStage.run(
      { ...classes, edition: editionOfFormat(manifest.format) },
      { instances: instances.output, replies: replies.output },
      Effect.void,
    );
    return { node: CLASSES_NODE, stage: classesStage.name, inputs: {}, output };
  });

/** The instances that have a reply in every trial. `node` is the one that `classValuesNode` gives. */
export const classifiedIn = (
  manifest: Manifest,
  node: CitedNode,
): Effect.Effect<(Classified & { readonly id: string })[], AuditError, Blobs> =>
  Effect.zipWith(
    mapOutput(manifest, node, "values", (values) => values),
    clustersOf(manifest),
    (records, clusters) =>
      records.flatMap(({ id, trials }, index) =>
        trials.every((trial) => trial !== null) ? [{ id, trials, cluster: clusters.get(id) ?? index }] : [],
      ),
  );
