// Reads a benchmark's `tools`, and finds each one in the plug-ins.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { type OfferedTool, type Tools, toolSpeaker } from "../stages/tools.ts";
import type { BuildContext } from "./resolver.ts";

const DEFAULT_MAX_ROUNDS = 10;

export const readTools = ({
  value: { tools, dialogue, completions = 1 },
  placeOf,
  findPlugin,
  findTool,
}: BuildContext): Effect.Effect<Tools | undefined, InputError, Warnings> =>
  Effect.gen(function* () {
    if (tools === undefined) return undefined;
    if (completions > 1)
      return yield* inputError(
        placeOf("completions"),
        "tool calls go on from one reply.",
        'Remove "completions", and use --trials instead.',
      );
    if (dialogue?.message !== undefined)
      return yield* inputError(
        placeOf("dialogue", "message"),
        "one message can't hold tool calls.",
        'Remove "message".',
      );
    const offered = yield* Effect.forEach(tools.names, (name, index) =>
      Effect.gen(function* () {
        const place = placeOf("tools", "names", index);
        if (tools.names.indexOf(name) < index) return yield* inputError(place, `${name} is listed twice.`, "Keep one.");
        const plugin = yield* findPlugin("tool", name, place);
        const model = yield* findTool(name, place);
        return { role: "tool", speaker: toolSpeaker(name), model, plugin } satisfies OfferedTool;
      }),
    );
    return { offered, maxRounds: tools.max_rounds ?? DEFAULT_MAX_ROUNDS };
  });
