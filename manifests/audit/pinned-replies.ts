// Reads the replies that a manifest pins, by request key, and checks them against the store's ledger. Only each reply's
// position in its file is kept in memory.

import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../../base/attempt.ts";
import { readRange } from "../../base/file-reading.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { allSound } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import { holdsReply } from "../../models/recorded-reply.ts";
import { Reply } from "../../models/reply.ts";
import { type Exchange, exchangesOf, type Replies, type Verdicts } from "../../stages/records.ts";
import type { CitedParticipant } from "../cited.ts";
import { kindOf } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import { type AuditError, type LineSpan, outputReadError, visitOutput } from "./outputs.ts";

interface PinnedReplies {
  /** Every request that was made, answered or not. */
  readonly requests: ReadonlySet<RequestKey>;
  readonly replyTo: (key: RequestKey) => Effect.Effect<Reply | undefined, StoreError>;
}

const decodeReply = Schema.decodeSync(Reply);

const exchangesIn = ({ trials }: Replies | Verdicts, speaker: string | undefined): Exchange[] =>
  trials.flatMap((trial) =>
    "request" in trial ? exchangesOf(trial, speaker) : "attempts" in trial ? trial.attempts : [],
  );

export const pinnedReplies = (
  manifest: Manifest,
  { node, speaker }: CitedParticipant,
): Effect.Effect<PinnedReplies, AuditError, Blobs> =>
  Effect.gen(function* () {
    const spans = new Map<RequestKey, LineSpan>();
    yield* visitOutput(manifest, node, kindOf(node) === "verdicts" ? "verdicts" : "replies", (record, span) => {
      for (const { request } of exchangesIn(record, speaker)) if (!spans.has(request)) spans.set(request, span);
    });

    const replyTo: PinnedReplies["replyTo"] = (key) =>
      attempt(() => {
        const span = spans.get(key);
        if (span === undefined) return undefined;
        const record = JSON.parse(readRange(span.path, span.start, span.length).toString()) as Replies | Verdicts;
        const reply = exchangesIn(record, speaker).find(({ request }) => request === key)?.reply;
        // Decoding drops unknown fields. If the line has any, the replayed output then differs from the cited one.
        return reply ? decodeReply(reply) : undefined;
      }, outputReadError);

    return { requests: new Set(spans.keys()), replyTo };
  });

/** Calls `visit` once for each request that has a reply. */
export const forEachReply = <E, R>(
  manifest: Manifest,
  participant: CitedParticipant,
  visit: (key: RequestKey, reply: Reply) => Effect.Effect<unknown, E, R>,
): Effect.Effect<void, E | AuditError, R | Blobs> =>
  Effect.flatMap(pinnedReplies(manifest, participant), ({ requests, replyTo }) =>
    Effect.forEach(
      requests,
      (key) => Effect.flatMap(replyTo(key), (reply) => (reply ? visit(key, reply) : Effect.void)),
      { discard: true },
    ),
  );

export interface ReplyTrace {
  /** Replies for which the ledger has the body that the provider sent. */
  received: number;
  /** Replies that reached the ledger only through an import. */
  imported: number;
  /** Imported replies for which this store itself received a different reply to the same request. */
  disputed: number;
  /** Replies for which the ledger has only different replies to the same request. */
  contradicted: number;
  /** Replies whose request is not in the ledger. */
  absent: number;
  /** The times of the first and the last received reply, in milliseconds since 1970. */
  period?: readonly [number, number];
}

/**
 * Looks up each of a participant's replies in the ledger. Returns `undefined` if there is no store, or if the store
 * lacks the participant's output.
 */
export const traceReplies = (
  manifest: Manifest,
  participant: CitedParticipant,
): Effect.Effect<ReplyTrace | undefined, AuditError | LedgerError, Blobs> =>
  Effect.gen(function* () {
    const { model, node } = participant;
    const ledger = Option.getOrUndefined(yield* Effect.serviceOption(Ledger));
    if (ledger === undefined || !(yield* allSound([node.output]))) return undefined;
    const trace: ReplyTrace = { received: 0, imported: 0, disputed: 0, contradicted: 0, absent: 0 };
    yield* forEachReply(manifest, participant, (key, reply) =>
      Effect.map(ledger.findAll(key), (entries) => {
        const equal = entries.filter((entry) => holdsReply(entry, model, reply));
        // The earliest is taken, because the order of arrival differs between stores that hold the same replies.
        const [at] = equal.flatMap((entry) => (entry.bundle === undefined ? entry.at : [])).sort((a, b) => a - b);
        if (at === undefined) {
          const imported = entries.some(({ bundle }) => bundle === undefined) ? "disputed" : "imported";
          trace[equal.length > 0 ? imported : entries.length > 0 ? "contradicted" : "absent"]++;
        } else {
          const [first, last] = trace.period ?? [at, at];
          trace.period = [Math.min(first, at), Math.max(last, at)];
          trace.received++;
        }
      }),
    );
    return trace;
  });
