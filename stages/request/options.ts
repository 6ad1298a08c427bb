// The options that a guessing baseline picks from. They have their own node so that neither the prompts nor the
// baseline can see which option is right.
import * as Effect from "effect/Effect";
import { digestOf } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { NoConfig, Stage } from "../../pipeline/stage.ts";
import type { Instance, Options } from "../records.ts";
import { LETTERS } from "../task.ts";

const MAX_LABELS = 26;

type Instances = Records.Records<Instance>;

export const options: Stage<NoConfig, { rows: Instances; instances: Instances }, Records.Records<Options>, null> = {
  name: "request/options",
  run: (_, { rows, instances }) =>
    Effect.gen(function* () {
      // A row without wrong answers is offered the labels of the whole data set. Offering only its own would reveal the
      // answer.
      const labels = new Map<string, string>();
      yield* Records.forEach(Records.read(rows), ({ correct }) => {
        if (correct === null) return;
        labels.set(digestOf(correct), correct);
        if (labels.size > MAX_LABELS) labels.delete([...labels.keys()].sort().pop() ?? "");
      });
      const offered = Records.map(
        Records.read(instances),
        ({ id, correct, incorrect, options: shown, right }): Options => {
          if (shown) return { id, options: LETTERS.slice(0, shown.length) };
          const own = new Set([...(right ?? (correct === null ? [] : [correct])), ...incorrect]);
          return { id, options: [...(own.size > 1 ? own : labels.values())].sort() };
        },
      );
      return { output: yield* Records.write(offered), facts: null };
    }),
};
