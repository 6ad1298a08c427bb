// How long each episode was. Every benchmark with episodes reports these.
import { MODEL } from "../../dialogue.ts";
import { type CallMetric, defineMetric, UNBOUNDED } from "../metric.ts";

export const episode: CallMetric = defineMetric({
  kind: "call",
  name: "episode",
  group: "episodes",
  direction: "neither",
  range: [0, UNBOUNDED],
  scores: {
    num_turns: "The replies that the model gave in an episode, with its answer to any closing question.",
    turn_limit_reached: { description: "1 if the episode was stopped at its turn limit.", range: [0, 1] },
  },
  measure: ({ trial: { turns, ending } }) => ({
    num_turns: turns?.filter(({ speaker, request }) => speaker === MODEL && request).length ?? 1,
    turn_limit_reached: Number(ending === "turn_limit"),
  }),
});
