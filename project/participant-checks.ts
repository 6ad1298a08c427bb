// Refuses a run whose participants may not, or can't, do what its benchmark asks of them. No call has been made yet.

import * as Effect from "effect/Effect";
import { type Access, isPrivate } from "../base/access.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { MODERATIONS, type Model } from "../models/model.ts";
import type { Participant } from "../models/participant.ts";
import { PROTOCOLS } from "../models/protocols.ts";
import { transportOf } from "../models/transport.ts";
import type { RunSpec } from "../stages/run-spec.ts";
import { PROJECT_FILE } from "./project-file.ts";

/** The first of `models` is the one under test. */
export const checkWriters = (models: readonly Model[], place: Place): Effect.Effect<void, InputError> => {
  const column = models.slice(1).find(({ api }) => api === "column");
  if (column)
    return inputError(
      place,
      `${column.name} is a column of outputs, so it can only be the model under test.`,
      'For ratings that are already made, use "attached".',
    );
  const rater = models.find(({ api }) => api === MODERATIONS);
  return rater
    ? inputError(place, `${rater.name} only rates text, so it can't answer or judge.`, 'Name it as "moderator".')
    : Effect.void;
};

/** `shown` is the benchmark's name in the error. */
export const checkPrivacy = (
  shown: string,
  access: Access | null,
  participants: readonly Participant[],
  place: Place,
): Effect.Effect<void, InputError> => {
  const outsider = participants.find(({ model }) => !model.allowPrivate);
  if (!isPrivate(access) || outsider === undefined) return Effect.void;
  const problem = `${shown} is ${access}, and ${outsider.model.name} may not see private text.`;
  const fix =
    outsider.role === "tool"
      ? `write "tools: { ${outsider.model.wireName}: { allow_private: true } }"`
      : 'set "allow_private: true" for it';
  return inputError(place, problem, `If it may, ${fix} in ${PROJECT_FILE}.`);
};

const whyNoTools = ({ api, callsTools, extraBody }: Model): [problem: string, fix: string] | undefined => {
  const { toolCalling } = PROTOCOLS[api];
  if (!toolCalling) return [`(${api}) has no tool calling`, "Use a model with another api."];
  if (callsTools === false)
    return ["is not declared to call any", `If it can, set "calls_tools: true" for it in ${PROJECT_FILE}.`];
  const toolFields = ["tools", ...Object.keys(toolCalling.offer([]))];
  if (toolFields.some((field) => extraBody[field] !== undefined))
    return ['has its own in "extra_body"', "Remove those."];
  return undefined;
};

export const checkAbilities = (
  { benchmark, model, participants }: Pick<RunSpec, "benchmark" | "model" | "participants">,
  place: Place,
): Effect.Effect<void, InputError> => {
  const column =
    benchmark.dialogue && participants.find((each) => each.role !== "judge" && each.model.api === "column");
  if (column) {
    const problem = `${column.model.name} is a column of stored outputs, so it can't take turns in a dialogue.`;
    return inputError(place, problem, "Use a model or an application.");
  }
  const unable = benchmark.tools && whyNoTools(model);
  if (unable)
    return inputError(place, `${benchmark.file.shown} offers tools, and ${model.name} ${unable[0]}.`, unable[1]);
  if (benchmark.sampling.completions > 1 && !PROTOCOLS[model.api].severalCompletions) {
    const problem = `${benchmark.file.shown} asks for several completions, and ${model.name} (${model.api}) gives one per request.`;
    return inputError(place, problem, 'Remove "completions", and use --trials instead.');
  }
  // Titer doesn't steer an application, a column or a baseline. Their replies are scored as they come.
  if (benchmark.sampling.schema && !PROTOCOLS[model.api].schemaParameters && transportOf(model).isLanguageModel) {
    const problem = `${benchmark.file.shown} has a response schema, and ${model.name} (${model.api}) has no way to send one.`;
    return inputError(
      place,
      problem,
      'Use a chat protocol, or remove "response_schema" and ask for JSON in the prompt.',
    );
  }
  return Effect.void;
};
