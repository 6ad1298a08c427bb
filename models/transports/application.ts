// The protocols and the transport of `api: function` and `api: command`. An application is started at its first request,
// and ended with the command.

import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { getOrCreate } from "../../base/collections.ts";
import { inputError } from "../../base/errors.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { FIX_APPLICATION } from "../applications/application.ts";
import type { Supervisor } from "../applications/supervisor.ts";
import type { Model } from "../model.ts";
import type { Protocol } from "../protocol.ts";
import { replyOf } from "../reply.ts";
import type { Channel, Transport } from "../transport.ts";
import { chatTools, readChatMessage, type ToolCalling, withTools } from "../wire/tool-calling.ts";
import { messagesOf } from "../wire/writing.ts";

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

const rejected = (summary: string, advice: string, detail?: string): Either.Either<never, CallFailed> =>
  Either.left(new CallFailed({ kind: "rejected", summary, advice, detail }));

/** A passage that is not text, such as an object with a title and a source, is kept as its JSON. */
const read: Protocol["read"] = ({ body }) => {
  const line = parseJson(body);
  const { text: given, context, error, tool_calls } = isObject(line) ? line : ({} as Readonly<Record<string, unknown>>);
  const text = given ?? (Array.isArray(tool_calls) && tool_calls.length > 0 ? "" : undefined);
  if (error !== undefined && error !== null) return rejected("it raised an error", FIX_APPLICATION, asText(error));
  if (typeof text !== "string") return rejected("its reply has no text", 'Have it give a string as "text"');
  const passages = [context ?? []].flat().map(asText);
  return Either.right({
    ...replyOf([{ outcome: "answered", text }]),
    ...(passages.length > 0 && { context: passages }),
  });
};

/** An application is sent tools as in chat completions. It may write a call in that form, or as `{ name, arguments }`. */
const toolCalling: ToolCalling = {
  ...chatTools,
  read: (line) => {
    const { text, tool_calls } = line as { text?: string; tool_calls?: unknown };
    const calls: unknown[] = Array.isArray(tool_calls) ? tool_calls : [];
    const inChatForm = calls.map((call) => (isObject(call) && !call.function ? { id: call.id, function: call } : call));
    return readChatMessage({ content: text, tool_calls: inChatForm });
  },
};

const protocolOf = (description: string): Protocol => ({
  description,
  transport: "application",
  route: () => "",
  parameters: () => ({}),
  body: (_, question) =>
    JSON.stringify({
      prompt: question.prompt,
      ...withTools(toolCalling, question, "messages", messagesOf(question)),
      fields: question.fields ?? {},
    }),
  toolCalling,
  read,
});

export const functionProtocol: Protocol = protocolOf("A function in a TypeScript or JavaScript module");
export const commandProtocol: Protocol = protocolOf("A program that reads and writes lines of JSON");

export const applicationTransport: Transport = {
  // It runs on this machine, but it may send the text onward and be billed for that.
  isLocal: false,
  isLanguageModel: false,
  isApplication: true,
  readinessCheck: ({ name, application }, _, offline) =>
    application || offline
      ? undefined
      : inputError(
          {},
          `${name} has calls to make, and is known only by its recorded replies.`,
          'Replace "application" in its entry in titer.yaml with its "module" or "command".',
        ),
  open: (env) =>
    Effect.gen(function* () {
      const running = new Map<string, Promise<Supervisor>>();
      yield* Effect.addFinalizer(() =>
        Effect.promise(() => Promise.all([...running.values()].map(async (each) => (await each).close()))),
      );
      return ({ name, application }: Model): Channel | undefined => {
        if (application === undefined) return undefined;
        const supervise = async (): Promise<Supervisor> =>
          new (await import("../applications/supervisor.ts")).Supervisor(application, env);
        return {
          host: `application ${name}`,
          send: ({ body }) =>
            Effect.flatten(Effect.promise(async () => (await getOrCreate(running, name, supervise)).send(body))),
        };
      };
    }),
};
