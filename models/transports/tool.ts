// The protocol and the transport of a tool. A tool's function runs in a process of its own, as an application does, and
// a query of a tool's database runs in the SQL sandbox.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { attempt } from "../../base/attempt.ts";
import { getOrCreate } from "../../base/collections.ts";
import { messageOf } from "../../base/errors.ts";
import type { QueryResult, Sandbox } from "../../base/formats/sql-sandbox.ts";
import { fatalFailure } from "../../base/http/failure.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { ToolDatabase } from "../applications/application.ts";
import type { Model } from "../model.ts";
import type { Protocol } from "../protocol.ts";
import type { Reply } from "../reply.ts";
import type { Channel, Transport } from "../transport.ts";
import { applicationTransport, functionProtocol } from "./application.ts";

/** A result is data, so nothing in it is taken for reasoning or for a call. */
const resultOf = (text: string): Reply => ({
  outcome: "answered",
  text,
  finish_reason: null,
  usage: { input: 0, output: 0 },
  served: null,
});

/** The question's prompt is the call's arguments, as JSON. */
export const toolProtocol: Protocol = {
  description: "A tool that a plug-in exports",
  transport: "tool",
  route: () => "",
  parameters: () => ({}),
  body: ({ name }, { prompt, fields = {} }) =>
    JSON.stringify({ tool: parseJson(name ?? ""), arguments: parseJson(prompt), fields }),
  read: (response) =>
    Either.map(functionProtocol.read(response), () => resultOf((parseJson(response.body) as { text: string }).text)),
};

const MAX_ROWS = 100;

/** A query that fails is the model's mistake, so the model is told, and the episode goes on. */
const queryText = (result: QueryResult): string => {
  if (result.state === "ran") return result.table ?? "";
  if (result.state === "stopped") return "Error: the query took too much time or memory.";
  return `Error: ${(result.state === "failed" && result.error) || "send one SELECT statement"}.`;
};

const queryChannel = (name: string, database: ToolDatabase, sandboxes: Map<string, Promise<Sandbox>>): Channel => {
  const open = async (): Promise<Sandbox> => {
    const sandbox = await (await import("../../base/formats/sql-sandbox.ts")).openSandbox(database.path);
    if (!database.hasChanged()) return sandbox;
    await sandbox.close();
    throw new Error("it changed during the run");
  };
  return {
    host: `database ${name}`,
    concurrency: 1,
    send: ({ question }) =>
      attempt(
        async () => {
          const given = parseJson(question.prompt);
          const sandbox = await getOrCreate(sandboxes, name, open);
          const result = await sandbox.run(isObject(given) ? String(given.query) : "", database.now, MAX_ROWS);
          return { status: 200, body: JSON.stringify({ text: queryText(result) }) };
        },
        (cause) =>
          fatalFailure(
            `its database can't be used (${messageOf(cause).replace(/"metric_source"/, "it")})`,
            'Check that its "database" is an SQLite file, or a .sql file that SQLite can run',
          ),
      ),
  };
};

export const toolTransport: Transport = {
  // It runs on this machine, but it may send the text onward.
  isLocal: false,
  isLanguageModel: false,
  readinessCheck: () => undefined,
  open: (env) =>
    Effect.gen(function* () {
      const connectFunction = yield* applicationTransport.open(env);
      const sandboxes = new Map<string, Promise<Sandbox>>();
      yield* Effect.addFinalizer(() =>
        Effect.promise(() => Promise.allSettled([...sandboxes.values()].map(async (each) => (await each).close()))),
      );
      return (model: Model): Channel | undefined =>
        model.database ? queryChannel(model.name, model.database, sandboxes) : connectFunction(model);
    }),
};
