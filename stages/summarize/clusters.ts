// Numbers the clusters that instances form, so that intervals can be checked without the cells that name them.
import * as Effect from "effect/Effect";
import { getOrCreate } from "../../base/collections.ts";
import { digestOfJson } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance, Membership } from "../records.ts";

/** `unnamed` counts the instances with an empty cell. Each of those is a cluster of its own. */
export type ClusterFacts = { readonly count: number; readonly unnamed: number };

type Config = { columns: readonly string[] };
type Inputs = { instances: Records.Records<Instance> };

export const clustersStage: Stage<Config, Inputs, Records.Records<Membership>, ClusterFacts> = {
  name: "summarize/clusters",
  run: ({ columns }, { instances }) =>
    Effect.gen(function* () {
      const numbers = new Map<string, number>();
      let unnamed = 0;
      const memberships = Records.map(Records.read(instances), ({ id, fields }): Membership => {
        const cells = columns.map((column) => fields[column]?.trim() ?? "");
        const isUnnamed = cells.includes("");
        if (isUnnamed) unnamed++;
        // A cell may be a whole note, so only its digest is held.
        return { id, cluster: getOrCreate(numbers, isUnnamed ? id : digestOfJson(cells), () => numbers.size) };
      });
      const output = yield* Records.write(memberships);
      return { output, facts: { count: numbers.size, unnamed } };
    }),
};
