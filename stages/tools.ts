// A benchmark's tools: what the model under test is offered, and how its calls are checked.
import { isObject, type Json, type JsonObject, parseJson } from "../base/json.ts";
import { compileSchema } from "../base/json-schema.ts";
import type { ToolCall } from "../base/plugin-types.ts";
import type { Model } from "../models/model.ts";
import type { Participant } from "../models/participant.ts";
import type { ToolDefinition } from "../models/protocol.ts";
import type { RawToolCall } from "../models/reply.ts";
import type { PluginInfo } from "./plugin.ts";

/** The speaker of the errors that Titer gives for a call that it doesn't run. */
export const TOOL = "tool";

export const toolSpeaker = (name: string): string => `${TOOL} ${name}`;

export const isToolSpeaker = (speaker: string): boolean => speaker.split(" ")[0] === TOOL;

export interface OfferedTool extends Participant {
  readonly role: "tool";
  readonly speaker: string;
  readonly plugin: PluginInfo;
}

export interface Tools {
  readonly offered: readonly OfferedTool[];
  /** The most rounds of calls that are run before one answer. No request depends on it. */
  readonly maxRounds: number;
}

/** A tool's definition is kept among its parameters, so that a manifest has it and `verify` needs none of its code. */
export const definitionOf = ({ extraBody: { name, description, parameters } }: Model): ToolDefinition => ({
  name: String(name),
  description: String(description),
  parameters: parameters as JsonObject,
});

/** A call, with the error that the model is sent if the call can't be run. */
export interface CheckedCall {
  readonly call: ToolCall;
  readonly complaint?: string;
}

export type CheckCall = (call: RawToolCall) => CheckedCall;

/** These errors are in later requests, so rewording one bills users again. It rejects if a schema is not valid. */
export const callChecker = async (tools: readonly ToolDefinition[]): Promise<CheckCall> => {
  const checks = new Map(
    await Promise.all(tools.map(async ({ name, parameters }) => [name, await compileSchema(parameters)] as const)),
  );
  return ({ name, arguments: written }) => {
    const parsed = parseJson(written) as Json | undefined;
    const call = { name, arguments: parsed === undefined ? written : parsed };
    const check = checks.get(name);
    if (check === undefined)
      return {
        call: { ...call, error: "unknown_tool" },
        complaint: `Error: there is no tool ${JSON.stringify(name)}. The tools are: ${[...checks.keys()].join(", ")}.`,
      };
    const problem = isObject(parsed) ? check(parsed, "arguments") : `the arguments are not a JSON object: ${written}`;
    return problem === undefined
      ? { call }
      : { call: { ...call, error: "bad_arguments" }, complaint: `Error: ${problem}` };
  };
};
