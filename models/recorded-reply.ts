// Converts between a reply and its entry in the ledger, and decides which of a request's entries a model gets. Entries
// are never removed, so one that must not be used is passed over, and the next entry under the same key takes its place.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import type { RequestKey } from "../cache/digest.ts";
import { StoreError } from "../cache/errors.ts";
import type { Ledger, LedgerError } from "../cache/ledger.ts";
import type { ReplyEntry } from "../cache/ledger-entry.ts";
import type { Api, Endpoint, Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";
import { hasLostItsClass } from "./refusals.ts";
import { LOOPBACK, remoteSubfolderOf } from "./remote-subfolder.ts";
import { isSameReply, Reply, withReasoningSplit } from "./reply.ts";
import { toolUseIn } from "./wire/tool-calling.ts";

const readImported = Schema.decodeUnknownEither(Schema.parseJson(Reply));

export const replyIn = (entry: ReplyEntry, api: Api): Either.Either<Reply, StoreError> => {
  const reply: Either.Either<Reply, unknown> =
    entry.bundle === undefined ? PROTOCOLS[api].read(entry) : readImported(entry.body);
  return Either.mapLeft(reply, (cause) => new StoreError({ doing: "read a recorded reply", cause }));
};

/** A bundle holds a reply's content and not the provider's body, so that is what an import records. */
export const importedEntry = (key: string, reply: Reply, bundle: string, at: number): ReplyEntry => ({
  key,
  at,
  millis: 0,
  status: 200,
  body: JSON.stringify(reply),
  bundle,
});

const FROM_HELM = "imported from HELM ";

/** The identity of replies that HELM recorded. No server has it, so they never answer a live model's requests. */
export const helmEndpoint = (files: string): Endpoint => ({ revision: FROM_HELM + files });

export const isFromHelm = (endpoint: Endpoint): boolean =>
  "revision" in endpoint && endpoint.revision.startsWith(FROM_HELM);

export const isAtLoopback = (endpoint: Endpoint): boolean => remoteSubfolderOf(endpoint) === LOOPBACK;

/** Whether the entry was imported from someone else's server, which only had the same loopback address as this model. */
export const isFromAnotherServer = ({ bundle }: ReplyEntry, model: Pick<Model, "endpoint" | "bundles">): boolean =>
  bundle !== undefined && isAtLoopback(model.endpoint) && !model.bundles?.includes(bundle);

/** A bundle doesn't hold the response, so this is the only sign left of a failure that was taken for an answer. */
const isBlank = ({ outcome, text, reasoning, others, usage }: Reply): boolean =>
  outcome === "answered" && text.trim() === "" && !reasoning && !others && !usage.input && usage.output === 0;

/**
 * The reply that a run gets from an entry. A bundle from the first release may hold reasoning that was left in the text,
 * so it is split as a fresh reply's is. HELM's replies stay as HELM scored them.
 */
export const correctedReplyIn = (
  entry: ReplyEntry,
  { api, endpoint }: Pick<Model, "api" | "endpoint">,
): Either.Either<Reply, StoreError> =>
  Either.map(replyIn(entry, api), (reply) =>
    entry.bundle === undefined || isFromHelm(endpoint) || api === "tool" || reply.tool_use
      ? reply
      : withReasoningSplit(reply),
  );

/**
 * Adds the model's calls to the reply of a request that offered tools. Other replies never get them, so that their
 * digests stay as they are. The calls of a reply that was cut off may be unfinished, so they are not read.
 */
export const withToolUse = (reply: Reply, entry: ReplyEntry, api: Api): Reply => {
  const { toolCalling } = PROTOCOLS[api];
  const isWhole = reply.outcome === "answered" || reply.outcome === "tool_call";
  const tool_use =
    toolCalling && isWhole && entry.bundle === undefined ? toolUseIn(toolCalling, entry.body) : undefined;
  return tool_use ? { ...reply, outcome: "tool_call", tool_use } : reply;
};

/** Whether a result's reply came from this entry, either as it was recorded or as a run corrects it. */
export const holdsReply = (entry: ReplyEntry, model: Pick<Model, "api" | "endpoint">, reply: Reply): boolean =>
  [replyIn(entry, model.api), correctedReplyIn(entry, model)].some(
    (read) =>
      Either.isRight(read) &&
      isSameReply(reply.tool_use ? withToolUse(read.right, entry, model.api) : read.right, reply),
  );

export interface Recorded {
  readonly entry: ReplyEntry;
  readonly reply: Reply;
}

const importedFrom = new WeakMap<Reply, string>();

/** The bundle that a reply from `findReply` was imported from. A reply has no field for it, as outputs must not vary. */
export const bundleOf = (reply: Reply): string | undefined => importedFrom.get(reply);

/** The first release recorded some failures as replies. They can't be read as replies, so they count as unrecorded. */
const usable = (entry: ReplyEntry, model: Model): Recorded | undefined => {
  if (isFromAnotherServer(entry, model) || hasLostItsClass(model, entry)) return undefined;
  const reply = Either.getOrUndefined(correctedReplyIn(entry, model));
  if (reply === undefined || entry.bundle === undefined) return reply && { entry, reply };
  if (!isFromHelm(model.endpoint) && model.api !== "tool" && isBlank(reply)) return undefined;
  importedFrom.set(reply, entry.bundle);
  return { entry, reply };
};

/** Given the first entry under a key, it gives that entry's reply, or else the next one that the model may use. */
export const firstUsable = (
  ledger: Ledger["Type"],
  model: Model,
  first: ReplyEntry | undefined,
): Effect.Effect<Recorded | undefined, LedgerError> => {
  const found = first && usable(first, model);
  if (first === undefined || found) return Effect.succeed(found);
  return Effect.map(
    ledger.findAll(first.key as RequestKey),
    (entries) => entries.flatMap((entry) => usable(entry, model) ?? [])[0],
  );
};

/** The first reply under the key that the model may use. If there is none, the request is still to be sent. */
export const findReply = (
  ledger: Ledger["Type"],
  model: Model,
  key: RequestKey,
): Effect.Effect<Recorded | undefined, LedgerError> =>
  Effect.flatMap(ledger.find(key), (first) => firstUsable(ledger, model, first));

/** The settings that decide which entries a model gets. The key of a stage that calls the model must cover them. */
export const reuseSettings = ({ bundles, refusals }: Model): { readonly [setting: string]: string } => ({
  ...(bundles && { imports: bundles.join(" ") }),
  ...(refusals && { refusals: JSON.stringify(refusals) }),
});
