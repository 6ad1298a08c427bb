// What a protocol is: how a question and its sampling settings become a request's bytes, and how a response becomes a
// reply. Each file in wire/ defines one, and protocols.ts lists them.

import type * as Either from "effect/Either";
import type { RawResponse } from "../base/http/exchange.ts";
import type { CallFailed } from "../base/http/failure.ts";
import type { Json, JsonObject } from "../base/json.ts";
import type { BatchApi } from "./batch/batch-api.ts";
import type { Reply } from "./reply.ts";
import type { TransportName } from "./transport.ts";
import type { ToolCalling } from "./wire/tool-calling.ts";

/** Sampling as a benchmark asks for it. */
export interface Sampling {
  readonly maxTokens: number;
  readonly temperature: number;
  readonly stop: readonly string[];
  readonly completions: number;
  /** The JSON Schema that the reply must fit. */
  readonly schema?: JsonObject;
}

/** Sampling as it is adapted for one model. A field that is `undefined` is not sent. */
export interface Settings {
  readonly model: string;
  readonly maxTokens: number;
  readonly temperature: number | undefined;
  readonly stop: readonly string[] | undefined;
  readonly completions: number | undefined;
  readonly strict: boolean;
}

export type Message = { readonly role: "system" | "user" | "assistant"; readonly content: string };

/** An image, a recording or a video: its MIME type as `mediaTypeOf` gives it, and its bytes in base64. */
export type Attachment = { readonly type: string; readonly data: string };

/** The order of a turn's parts. A number is the length of the prompt's next piece, and "media" is the next file. */
export type PartOrder = readonly (number | "media")[];

/** `parameters` is the JSON Schema of its arguments. */
export type ToolDefinition = { readonly name: string; readonly description: string; readonly parameters: JsonObject };

/** `id` and `name` are those of the call that it answers. */
export type ToolResult = {
  readonly id: string;
  readonly name: string;
  readonly text: string;
  readonly isError: boolean;
};

/** One reply in which the model called tools, and their results. */
export interface ToolRound {
  /** The reply in the protocol's own form, as `ToolUse` has it. */
  readonly messages: string;
  readonly results: readonly ToolResult[];
  /** How many of the question's own messages come after this round. It is 0 for a round that follows the prompt. */
  readonly laterMessages: number;
}

export interface Question {
  /** The system prompt, if there is one, and then any earlier turns. */
  readonly before?: readonly Message[] | undefined;
  readonly prompt: string;
  /** The possible answers. Only the baselines that choose among them are told these. */
  readonly options?: readonly string[] | undefined;
  /** The cells that an application may see, or the cell that holds a column's output. */
  readonly fields?: Readonly<Record<string, string>> | undefined;
  /** They go in the final user turn, ahead of the prompt unless there is an `order`. */
  readonly media?: readonly Attachment[] | undefined;
  readonly order?: PartOrder | undefined;
  readonly tools?: readonly ToolDefinition[] | undefined;
  readonly rounds?: readonly ToolRound[] | undefined;
}

/**
 * Everything that is sent besides the question. Each value is JSON text, because the order of the keys inside a value
 * can change a reply, and hashing an object would sort them.
 */
export type Parameters = Readonly<Record<string, string>>;

/**
 * A change to the route, the parameters, the body or the fixed headers changes every ledger key, so every user would
 * pay for their replies again. Golden tests pin them.
 */
export interface Protocol {
  /** What it is, in the words of the table in docs/reference/models.md. */
  readonly description: string;
  /** How its requests reach a model. The default is HTTP. */
  readonly transport?: TransportName;
  readonly route: (parameters: Parameters) => string;
  /**
   * Matches an ending of a base URL that the route repeats, such as "/v1". Users often include it, so it is removed.
   */
  readonly overlap?: RegExp;
  readonly parameters: (settings: Settings) => Readonly<Record<string, Json | undefined>>;
  /** The parameters that ask for a reply which fits a JSON Schema. It is absent if the protocol has none. */
  readonly schemaParameters?: (schema: JsonObject) => JsonObject;
  /** The object in the body that holds the sampling. Its fields are parameters of their own, named "group.field". */
  readonly group?: string;
  readonly body: (parameters: Parameters, question: Question) => string;
  /** The MIME types of the attachments that `body` can write. */
  readonly takes?: readonly string[];
  /** Set if `body` can offer tools. */
  readonly toolCalling?: ToolCalling;
  readonly fixedHeaders?: Readonly<Record<string, string>>;
  /** The header for an API key. Without one, the key is a bearer token. */
  readonly keyHeader?: string;
  /** Without an API key, its requests are signed with AWS credentials. */
  readonly signsWithAws?: boolean;
  /** Its reasoning models are `strict` (see `Reasoning`), unless their name or their entry says otherwise. */
  readonly strictReasoning?: boolean;
  readonly batchApi?: BatchApi | undefined;
  /** One request can ask for several completions. */
  readonly severalCompletions?: boolean;
  readonly read: (response: RawResponse) => Either.Either<Reply, CallFailed>;
}
