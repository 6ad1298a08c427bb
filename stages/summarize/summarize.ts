// The summarize stage: it turns the values of all instances into one score for each metric.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Confusion, Membership, Values } from "../records.ts";
import { f1Scores } from "./f1.ts";
import { scoreOf, withUnavailable } from "./score.ts";
import { type ColumnsByNode, Scoreboard, type Scores } from "./scoreboard.ts";

/** `absent` are the metrics that were asked for and that nothing gives. */
type Config = { families: ColumnsByNode; confusion: Confusion | null; absent: readonly string[] };

type Inputs = Record<string, Records.Records<Values | Membership>>;

export const summarize: Stage<Config, Inputs, Records.Records<Scores>, Scores> = {
  name: "summarize",
  run: ({ families, confusion, absent }, inputs) =>
    Effect.gen(function* () {
      const board = new Scoreboard(families);
      yield* Records.forEach(Records.join(inputs), (record) => board.add(record));
      const none = withUnavailable(scoreOf([], 0, [0, 0]), board.instances);
      const all: Scores = { ...board.scores, ...Object.fromEntries(absent.map((metric) => [metric, none])) };
      const { accuracy, ...others } = all;
      const f1 = confusion && accuracy && f1Scores(confusion, accuracy, Math.round(board.sizeFor("accuracy")));
      const scores = f1 ? { accuracy, ...f1, ...others } : all;
      return { output: yield* Records.write(Stream.make([scores])), facts: scores };
    }),
};
