// Evaluates a result's graph again from the files and replies that its manifest cites. The real stages run with no
// network, so no model is called. `verify` also gives them no action cache, so that every output is derived again.

import { isDeepStrictEqual } from "node:util";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import { checkFailed, type InputError, inputError } from "../../base/errors.ts";
import { ignoreWarnings } from "../../base/warnings.ts";
import { Actions } from "../../cache/actions.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import type { ModelCaller } from "../../models/caller.ts";
import { Gateway } from "../../models/gateway.ts";
import type { Model } from "../../models/model.ts";
import { Tally } from "../../models/money/tally.ts";
import { inRole } from "../../models/participant.ts";
import { correctedReplyIn, replyIn, withToolUse } from "../../models/recorded-reply.ts";
import type { Reply } from "../../models/reply.ts";
import { answerInProcess, builtInModels, builtInProtocol } from "../../models/transports/built-in.ts";
import { cellIn, columnProtocol } from "../../models/transports/column.ts";
import { newWalk } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { type Obtained, type Source, Sources } from "../../stages/download/source.ts";
import type { Edition } from "../../stages/edition.ts";
import { type Evaluated, evaluate } from "../../stages/graph.ts";
import { Encoder } from "../../stages/metric/encoder.ts";
import { type CitedParticipant, repliersOf } from "../cited.ts";
import { describe } from "../describe.ts";
import type { Manifest } from "../manifest.ts";
import { encodedNode, summacNode } from "./encoded.ts";
import type { AuditError } from "./outputs.ts";
import { pinnedReplies } from "./pinned-replies.ts";
import { recordedSpec } from "./recorded-spec.ts";

type ReplySource = Pick<ModelCaller, "ask" | "isRecorded">;

const NO_REPLIES: ReplySource = { ask: () => Effect.succeed(undefined), isRecorded: () => Effect.succeed(false) };

/**
 * Replies come from the participant's cited output or, if the store lacks that, from the ledger. The cited replies of
 * a built-in model or a column are not trusted, because it costs nothing to ask for them again.
 */
const replySourceOf = (
  manifest: Manifest,
  participant: CitedParticipant,
): Effect.Effect<ReplySource, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { model, node } = participant;
    const builtIn = builtInModels.find(
      ({ endpoint }) => model.api === "built-in" && isDeepStrictEqual(endpoint, model.endpoint),
    );
    if (yield* allSound([node.output])) {
      const { requests, replyTo } = yield* pinnedReplies(manifest, participant);
      const ask: ReplySource["ask"] = ({ key, question }) => {
        if (model.api === "column") return Effect.orDie(columnProtocol.read(cellIn(question)));
        return builtIn ? Effect.orDie(builtInProtocol.read(answerInProcess(builtIn, question, key))) : replyTo(key);
      };
      return { ask, isRecorded: (key) => Effect.succeed(requests.has(key)) };
    }
    const ledger = Option.getOrUndefined(yield* Effect.serviceOption(Ledger));
    if (ledger === undefined) return NO_REPLIES;
    // An earlier release may have recorded a failure before the reply, so the first entry that can be read is used.
    const replyTo = (key: RequestKey, offersTools = false): Effect.Effect<Reply | undefined, LedgerError> =>
      Effect.map(ledger.findAll(key), (entries) => {
        // Results of formats 1 and 2 used imported replies as they were recorded.
        const replies = entries.map((entry) =>
          Either.map(manifest.format < 3 ? replyIn(entry, model.api) : correctedReplyIn(entry, model), (reply) =>
            offersTools ? withToolUse(reply, entry, model.api) : reply,
          ),
        );
        return Arr.getRights(replies)[0];
      });
    return {
      ask: ({ key, question }) => replyTo(key, question.tools !== undefined),
      isRecorded: (key) => Effect.map(replyTo(key), (reply) => reply !== undefined),
    };
  });

/** With perturbations, a participant's replies are in several outputs. The first that has a reply gives it. */
const joined = (sources: readonly ReplySource[]): ReplySource =>
  sources.reduce(
    (first, second): ReplySource => ({
      ask: (...asked) =>
        Effect.flatMap(first.ask(...asked), (reply) => (reply ? Effect.succeed(reply) : second.ask(...asked))),
      isRecorded: (key) =>
        Effect.flatMap(first.isRecorded(key), (is) => (is ? Effect.succeed(true) : second.isRecorded(key))),
    }),
    NO_REPLIES,
  );

const callerFrom = (replies: ReplySource = NO_REPLIES): ModelCaller => ({
  ...replies,
  isNew: (): boolean => false,
  foresee: (): Effect.Effect<void> => Effect.void,
  retryFailed: false,
  maxInFlight: 1,
});

/**
 * A read-only view of the action cache. It has only the outputs that the manifest cites, and none that holds replies,
 * since those must be replayed.
 */
const actionsFrom = (manifest: Manifest, cache: Actions["Type"] | undefined): Actions["Type"] => {
  const reusable = new Set(manifest.nodes.map(({ output }) => output.digest));
  for (const { node } of repliersOf(manifest)) reusable.delete(node.output.digest);
  return {
    find: (key) =>
      Effect.map(cache?.find(key) ?? Effect.succeed(undefined), (found) =>
        found && reusable.has(found.output.digest) ? found : undefined,
      ),
    put: () => Effect.void,
  };
};

interface Replayed {
  /** The manifest that the edition gives, for the same files, replies, and values of BERTScore and SummaC. */
  readonly derived: Manifest;
  readonly evaluated: Evaluated;
}

/** Only `titer bundle` gives a `cache`, to save time when it checks its own store's results. */
export const replay = (
  manifest: Manifest,
  edition: Edition,
  cache?: Actions["Type"],
): Effect.Effect<Replayed, AuditError, Blobs | Release> =>
  Effect.gen(function* () {
    const spec = yield* recordedSpec(manifest, edition);
    const replies = new Map<Model, ReplySource>();
    for (const { role, model, speaker } of spec.participants) {
      const cited = inRole(repliersOf(manifest), role).filter(
        (each) => each.model.name === model.name && each.speaker === speaker,
      );
      replies.set(model, joined(yield* Effect.forEach(cited, (each) => replySourceOf(manifest, each))));
    }
    const callerFor = (model: Model): ModelCaller => callerFrom(replies.get(model));
    const values = new Map(
      [encodedNode(manifest), summacNode(manifest)].flatMap((node) => (node ? [[node.stage, node.output]] : [])),
    );
    const sources: readonly Source[] = spec.benchmark.sources;
    const obtain = (source: Source): Effect.Effect<Obtained, InputError> => {
      const position = sources.indexOf(source);
      const { digest, bytes, commit } = manifest.data[position] ?? manifest.data[0];
      if (source.origin.kind === "inline" && digestOf(source.origin.text) !== digest)
        return inputError(source.place, "these rows are not the data that is cited.", "");
      return Effect.succeed({ blob: { digest, bytes }, ...(commit !== undefined && { commit }) });
    };
    const evaluated = yield* evaluate(spec, new Tally()).pipe(
      Effect.provideService(Gateway, { callerFor }),
      Effect.provideService(Sources, { obtain }),
      Effect.provideService(Encoder, { mode: "cited", values }),
      Effect.provideService(Actions, actionsFrom(manifest, cache)),
      Effect.provide([newWalk(true), ignoreWarnings]),
    );
    return { derived: describe(spec, evaluated, yield* Release), evaluated };
  }).pipe(Effect.catchTag("InputError", ({ message }) => checkFailed(`The cited files don't make a run: ${message}`)));
