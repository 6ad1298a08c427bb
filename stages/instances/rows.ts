// The stage that reads every row of the scored split as an instance.
import * as Effect from "effect/Effect";
import type { Blob } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance } from "../records.ts";
import { type RowFacts, readSplit, type SplitConfig, type SplitError } from "./read-split.ts";

export const rowsStage: Stage<SplitConfig, Record<string, Blob>, Records.Records<Instance>, RowFacts, SplitError> = {
  name: "instances/rows",
  run: (config, inputs) =>
    Effect.flatMap(readSplit(config, inputs), ({ instances, facts }) =>
      Effect.all({ output: Records.write(instances), facts }),
    ),
};
