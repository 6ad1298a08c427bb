// The phrases that a study's methods and a single result's citation have in common.
import { sortedEntries } from "../../base/collections.ts";
import { counted, listed, withCommas } from "../../base/wording.ts";
import type { Period } from "../../manifests/call-dates.ts";
import { showEndpoint } from "../../manifests/inputs.ts";
import type { CitedModel, Manifest } from "../../manifests/manifest.ts";
import type { Participant } from "../../models/participant.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";

export const listAll = (items: Iterable<string>): string => listed([...new Set(items)], Number.POSITIVE_INFINITY);

const MONTHS = "January February March April May June July August September October November December".split(" ");

const dayText = (day: string): string =>
  `${Number(day.slice(8, 10))} ${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`;

/** For example, "on 3 March 2026". */
export const periodPhrase = ([first, last]: Period): string =>
  first === last ? `on ${dayText(first)}` : `between ${dayText(first)} and ${dayText(last)}`;

/** For example, "judge" or "simulated patient". */
export const roleName = ({ role, speaker }: Participant<unknown>): string =>
  role === "simulated" ? `${role} ${speaker}` : role;

/** Completes "The model was …". */
export const accessPhrase = ({ endpoint, api }: CitedModel): string => {
  if ("built_in" in endpoint) return "built into Titer";
  if ("weights" in endpoint) return `run locally from the weights ${endpoint.weights}`;
  if ("column" in endpoint) return `not called: its outputs were read from the column ${endpoint.column} of the data`;
  if (api === "tool") return `run locally (${showEndpoint({ endpoint })})`;
  if ("application" in endpoint) return `an application, run as a ${api} (${showEndpoint({ endpoint })})`;
  if ("base_url" in endpoint) return `called through the ${api} API at ${endpoint.base_url}`;
  return isFromHelm(endpoint)
    ? "called by HELM, whose recorded replies we imported"
    : `called through the ${api} API, at the declared revision ${endpoint.revision}`;
};

const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens"];

/** Each request parameter but the model's name, such as "temperature 0". */
export const settingPhrases = ({ parameters }: CitedModel): string[] =>
  sortedEntries(parameters).flatMap(([name, value]) => {
    if (name === "model") return [];
    if (name === "sees" && Array.isArray(value)) return value.length > 0 ? `the columns ${value.join(", ")}` : [];
    if (TOKEN_LIMITS.includes(name) && typeof value === "number") return `a limit of ${counted(value, "output token")}`;
    return `${name} ${JSON.stringify(value)}`;
  });

/** For example, "a sample of 50 of the 1,000 instances of the test split". */
export const samplePhrase = ({ sample: { instances, rows }, split }: Manifest): string =>
  `${instances < rows ? `a sample of ${withCommas(instances)} of the` : rows === 1 ? "the" : "all"} ${counted(rows, "instance")}${split === undefined ? "" : ` of the ${split} split`}`;

/** Each completes "… were …". */
const OUTCOMES: Readonly<Record<string, string>> = {
  refused: "refused",
  filtered: "blocked by a content filter",
  truncated: "cut off at the token limit",
  too_long: "rejected as too long for the context window",
  tool_call: "answered with a tool call alone",
};

/** If tools were offered, calling one is an ordinary step of an episode and not a failure to answer. */
const timesOf = (outcome: string, { model: { outcomes }, tools }: Manifest): number =>
  outcome === "tool_call" && tools ? 0 : (outcomes[outcome as keyof typeof outcomes] ?? 0);

/** The requests to the model under test that got no plain answer, such as ["3 were refused"]. */
export const outcomePhrases = (manifests: readonly Manifest[]): string[] =>
  Object.entries(OUTCOMES).flatMap(([outcome, phrase]) => {
    const count = manifests.reduce((sum, manifest) => sum + timesOf(outcome, manifest), 0);
    return count > 0 ? `${withCommas(count)} ${count === 1 ? "was" : "were"} ${phrase}` : [];
  });

export type IntervalMethod = NonNullable<Manifest["scores"][string]["interval"]>;

export const INTERVAL_NAMES: Readonly<Record<IntervalMethod, string>> = {
  wilson: "Wilson's score interval",
  "student-t": "Student's t interval",
  bootstrap: "a percentile bootstrap",
  "clustered-wilson": "Wilson's score interval at the clusters' effective sample size",
  paired: "the interval of a paired test",
  "clustered-t": "Student's t interval with a cluster-robust standard error",
};
