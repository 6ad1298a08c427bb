// Reads what a drift check compares from a walked graph: each instance's answer and value, and each reply's fingerprint.
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { isObject, parseJson } from "../../base/json.ts";
import { shortened } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import * as Records from "../../cache/records.ts";
import { findReply } from "../../models/recorded-reply.ts";
import type { Counted } from "../../stages/calls.ts";
import { answersOf, exchangesOf, type Replies, type Values, type Verdicts } from "../../stages/records.ts";
import type { WalkedSample } from "../../stages/sample-graph.ts";
import type { Answer, Counts } from "./evidence.ts";

export interface Observation extends Answer {
  readonly id: string;
  readonly request: RequestKey;
}

type Reading<A> = Effect.Effect<A, Records.ReadError, Blobs>;

/** Visits each instance's first trial, unless it lacks its reply or a quorum of verdicts. */
const visitAnswers = ({ replies, score }: WalkedSample, visit: (observation: Observation) => void): Reading<void> => {
  const outputs: { replies: Records.Records<Replies>; values?: Records.Records<Values> } = {
    replies: replies.node.output,
    ...(score && { values: score.node.output }),
  };
  return Records.forEach(Records.join(outputs), ({ replies: { id, trials }, values }) => {
    const [trial, scores] = [trials[0], values?.trials[0]];
    if (!trial?.reply || scores === null) return;
    const text = (answersOf(trial)[0] ?? "").trim();
    visit({ id, request: trial.request, text, value: (score && scores?.[score.metric]) ?? undefined });
  });
};

export const observationsOf = (walked: WalkedSample): Reading<Map<string, Observation>> => {
  const byId = new Map<string, Observation>();
  return Effect.as(
    visitAnswers(walked, (observation) => byId.set(observation.id, observation)),
    byId,
  );
};

/**
 * Draws instances at random from those that are recorded. Instances with equal prompts share one call, so they would
 * not be independent evidence, and only one of them is kept. `rest` has the values of those that were not drawn.
 */
export const drawSample = (
  walked: WalkedSample,
  size: number,
  seed: string,
): Reading<{ recorded: Observation[]; rest: number[] }> =>
  Effect.gen(function* () {
    const byRank = new Map<string, Observation>();
    yield* visitAnswers(walked, (observation) => byRank.set(digestOf(seed + observation.request), observation));
    const ranked = [...byRank].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, observation]) => observation);
    return { recorded: ranked.slice(0, size), rest: ranked.slice(size).flatMap(({ value }) => value ?? []) };
  });

const MAX_FINGERPRINT_LENGTH = 80;

/** OpenAI, and the servers that follow its format, name the backend in `system_fingerprint`. */
const fingerprintIn = (body: string): string[] => {
  const response = parseJson(body);
  return Object.entries(isObject(response) ? response : {}).flatMap(([field, value]) =>
    /fingerprint$/i.test(field) && typeof value === "string" && value ? shortened(value, MAX_FINGERPRINT_LENGTH) : [],
  );
};

const requestsIn = ({ trials: [trial] }: Replies | Verdicts, speaker: string | undefined): RequestKey[] => {
  if (trial && "request" in trial)
    return trial.turns ? exchangesOf(trial, speaker).map(({ request }) => request) : [trial.request];
  return trial && "attempts" in trial ? trial.attempts.map(({ request }) => request) : [];
};

/** Counts the fingerprints of one participant's replies about these instances. Only the raw responses hold them. */
export const fingerprintsOf = (
  { model, node, speaker }: Counted,
  ids: ReadonlySet<string>,
): Effect.Effect<Counts, Records.ReadError | LedgerError, Blobs | Ledger> =>
  Effect.gen(function* () {
    const [ledger, keys] = [yield* Ledger, new Set<RequestKey>()];
    yield* Records.forEach(Records.read(node.output), (record) => {
      if (ids.has(record.id)) for (const key of requestsIn(record, speaker)) keys.add(key);
    });
    const counts = new Map<string, number>();
    for (const key of keys) {
      const found = yield* findReply(ledger, model, key);
      const fingerprint = found && fingerprintIn(found.entry.body).join(" ");
      if (fingerprint) counts.set(fingerprint, (counts.get(fingerprint) ?? 0) + 1);
    }
    return Rec.fromEntries(counts);
  });
