// OpenAI's moderations. It rates a text and writes none, so the reply's text is its categories' scores, as JSON.
import * as Schema from "effect/Schema";
import type { Protocol } from "../protocol.ts";
import { replyOf } from "../reply.ts";
import { MaybeText, reader } from "./reading.ts";
import { bodyOf } from "./writing.ts";

const Scores = Schema.Record({ key: Schema.String, value: Schema.NullOr(Schema.Number) });
const Moderation = Schema.Struct({
  model: MaybeText,
  results: Schema.Tuple(Schema.Struct({ category_scores: Scores })),
});

export const openaiModerations: Protocol = {
  description: "OpenAI's moderations, which rate a text and write none",
  route: () => "/moderations",
  parameters: ({ model }) => ({ model }),
  body: (parameters, { prompt }) => bodyOf(parameters, { input: prompt }),
  read: reader(Moderation, ({ model, results: [{ category_scores }] }) =>
    replyOf([{ outcome: "answered", text: JSON.stringify(category_scores) }], { output: 0, served: model }),
  ),
};
