// The methods' sections on whoever was called: how they were reached, when, with which settings, and what came back.
import { sumOf } from "../../base/statistics/moments.ts";
import { counted, withCommas } from "../../base/wording.ts";
import { isCalled, type Period, periodOf, spanOf } from "../../manifests/call-dates.ts";
import { participantsOf } from "../../manifests/cited.ts";
import type { CitedModel } from "../../manifests/manifest.ts";
import { citing, type Prose, type Section, type Sentence } from "./document.ts";
import { accessPhrase, listAll, outcomePhrases, periodPhrase, roleName, settingPhrases } from "./phrases.ts";
import { groupedBy, inSeries, type Run, scopeOf, statements } from "./runs.ts";

/** One participant's part in one run. */
interface Call {
  readonly run: Run;
  /** As `roleName` gives it. */
  readonly role: string;
  readonly model: CitedModel;
  readonly period: Period | undefined;
}

export const callsIn = (runs: readonly Run[]): Call[] =>
  runs.flatMap((run) =>
    participantsOf(run.manifest).map((participant) => ({
      run,
      role: roleName(participant),
      model: participant.model,
      period: periodOf(run.manifest, run.calls ?? {}, participant.node.node),
    })),
  );

export const wasSent = ({ model }: Call): boolean => isCalled(model);

const nameOf = ({ role, run, model }: Call): string => {
  if (role === "tool") return String(model.parameters.name);
  return role === "model" ? run.model : model.name;
};

const byRole = (calls: readonly Call[]): [string, readonly Call[]][] =>
  groupedBy(calls, ({ role }) => role).sort(([a], [b]) => Number(b === "model") - Number(a === "model"));

const servedPhrase = (calls: readonly Call[]): string => {
  const served = groupedBy(
    calls.flatMap(({ model }) => model.served),
    ({ model }) => model,
  );
  const count = (each: readonly { replies: number }[]): string =>
    counted(sumOf(each.map(({ replies }) => replies)), "reply", "replies");
  return listAll(served.map(([name, each]) => (served.length > 1 ? `${name} (${count(each)})` : name)));
};

/** Participants that were reached in the same way share a sentence. */
const accessSentences = (role: string, calls: readonly Call[]): string[] =>
  groupedBy(calls, ({ model }) => accessPhrase(model)).map(([access, some]) => {
    const names = groupedBy(some, nameOf).map(([name, own]) => {
      const [{ model }] = own;
      const served = servedPhrase(own.filter(wasSent));
      const details = [
        role === "model" && name !== model.name && model.name,
        typeof model.parameters.model === "string" &&
          wasSent(own[0]) &&
          model.parameters.model !== served &&
          !`/${model.name}`.endsWith(`/${model.parameters.model}`) &&
          `requested as ${model.parameters.model}`,
        served && `served as ${served}`,
      ].filter(Boolean);
      return details.length > 0 ? `${name} (${details.join("; ")})` : name;
    });
    const isMany = names.length > 1;
    const verb = "built_in" in some[0].model.endpoint ? (isMany ? "are" : "is") : isMany ? "were" : "was";
    return `The ${role}${isMany ? "s" : ""} ${listAll(names)} ${verb} ${access}.`;
  });

/** Names each participant only if their dates differ. */
const dateSentences = (calls: readonly Call[]): Sentence[] => {
  const whenOf = (own: readonly Call[]): string | [] => {
    const span = spanOf(own.flatMap(({ period }) => (period ? [period] : [])));
    return span ? periodPhrase(span) : [];
  };
  const [dated, undated] = [calls.filter(({ period }) => period), calls.filter(({ period }) => !period)];
  const periods = groupedBy(
    groupedBy(dated, (call) => (call.role === "model" ? nameOf(call) : `the ${call.role} ${nameOf(call)}`)),
    ([, own]) => whenOf(own),
  );
  if (periods.length === 1 && undated.length === 0) return [`All calls were made ${periods[0]?.[0]} (UTC).`];
  const made = periods.map(([when, names]) => `to ${listAll(names.map(([name]) => name))} ${when}`);
  const unknown = groupedBy(undated, nameOf).map(([name, own]) => {
    const runsWith = (some: readonly Call[]): Run[] => [...new Set(some.map(({ run }) => run))];
    return name + scopeOf(runsWith(own), runsWith(calls.filter((call) => nameOf(call) === name)));
  });
  return [
    made.length > 0 && `Calls were made ${made.join("; ")} (UTC).`,
    unknown.length > 0 && `The dates of the calls${dated.length > 0 ? ` to ${listAll(unknown)}` : ""} are not known.`,
  ];
};

/** Settings that hold for the same runs are listed together, starting with those that always hold. */
const settingSentence = (role: string, calls: readonly Call[]): Prose => {
  const runsWith = (some: readonly Call[]): Run[] => some.map(({ run }) => run);
  const scopeFor = (some: readonly Call[]): string => {
    if (role === "model") return scopeOf(runsWith(some), runsWith(calls));
    // One participant can have other settings on another benchmark, and then its name would not tell them apart.
    const names = some.map(nameOf);
    if (calls.some((call) => !some.includes(call) && names.includes(nameOf(call))))
      return scopeOf(runsWith(some), runsWith(calls));
    return some.length === calls.length ? "" : ` for ${listAll(names)}`;
  };
  const settings = groupedBy(calls, ({ model }) => settingPhrases(model));
  const phrases = groupedBy(settings, ([, some]) => scopeFor(some))
    .sort(([a], [b]) => Number(b === "") - Number(a === ""))
    .map(
      ([scope, shared], _, { length }) =>
        listAll(shared.map(([setting]) => setting)) + (scope || (length > 1 ? " throughout" : "")),
    );
  const called = role === "model" ? "a model under test" : `a ${role}`;
  return phrases.length > 0 ? citing`Requests to ${called} used ${inSeries(phrases)}.` : "";
};

export const modelsSection = (runs: readonly Run[]): Section => {
  const calls = callsIn(runs);
  const served = calls.filter(wasSent);
  const access = [...byRole(calls).flatMap(([role, own]) => accessSentences(role, own)), ...dateSentences(served)];
  const settings = [
    // A tool's settings are its definition, which the appendix gives.
    ...byRole(served).map(([role, own]) => role !== "tool" && settingSentence(role, own)),
    served.some(({ model }) => "base_url" in model.endpoint || "revision" in model.endpoint) &&
      "Other parameters were left at each server's defaults.",
    ...statements(
      runs,
      ({ sample: { trials } }) =>
        trials > 1 && `each instance was put to the model ${trials} times, and counts once, at the mean of its trials`,
    ),
  ];
  return { title: "Models", blocks: [{ paragraph: access }, { paragraph: settings }] };
};

const requestsTo = (models: readonly CitedModel[]): number =>
  sumOf(models.flatMap(({ outcomes }) => Object.values(outcomes).map((count) => count ?? 0)));

const outcomeSentences = (runs: readonly Run[]): Sentence[] => {
  const unanswered = groupedBy(runs, ({ model }) => model).flatMap(([name, own]) => {
    const models = own.map(({ manifest }) => manifest.model);
    const outcomes = outcomePhrases(own.map(({ manifest }) => manifest));
    const affected = own.filter(({ manifest }) => outcomePhrases([manifest]).length > 0);
    const where = scopeOf(affected, own).replace(/^ (.+)/, " ($1)");
    return outcomes.length > 0
      ? `Of the ${counted(requestsTo(models), "request")} to ${name}, ${listAll(outcomes)}${where}.`
      : [];
  });
  if (unanswered.length === 0)
    return ["No reply was refused, blocked by a content filter or cut off at the token limit."];
  return [
    ...unanswered,
    "These replies were scored as they stood and kept in the denominator, since leaving them out would flatter a model.",
  ];
};

const unreadableSentence = (runs: readonly Run[]): Sentence => {
  const counts = groupedBy(runs, ({ model }) => model).flatMap(([name, own]) => {
    const count = sumOf(own.map(({ manifest }) => manifest.answers?.unparsed ?? 0));
    return count > 0 ? `${counted(count, "reply", "replies")} of ${name}` : [];
  });
  return counts.length > 0 && `No answer could be read in ${listAll(counts)}; such a reply counts as wrong.`;
};

const missingSentences = (runs: readonly Run[]): Sentence[] => {
  const gaps = runs.flatMap(({ model, column, cell, manifest }) => {
    const missing = cell.scores[column.metric]?.missing ?? 0;
    return missing > 0
      ? `${withCommas(missing)} of ${counted(manifest.sample.instances, "instance")} for ${model} on ${column.title}`
      : [];
  });
  const inapplicable = statements(runs, ({ scores, main_metric }) => {
    const count = scores[main_metric]?.not_applicable;
    return count !== undefined && `the main metric did not apply to ${counted(count, "instance")}, which it leaves out`;
  });
  const incomplete = runs.filter(({ manifest }) => manifest.status !== "complete");
  return [
    gaps.length > 0
      ? `A failed call or too few valid verdicts left no score in ${listAll(gaps)}. Missing instances were left out of the mean, and nothing was imputed.`
      : "No instance is missing from a main score.",
    ...inapplicable,
    incomplete.length > 0 &&
      `The result${incomplete.length > 1 ? "s" : ""}${scopeOf(incomplete, runs)} ${incomplete.length > 1 ? "are incomplete and were" : "is incomplete and was"} not ranked.`,
  ];
};

export const missingSection = (runs: readonly Run[]): Section => ({
  title: "Missing and refused replies",
  blocks: [{ paragraph: [...outcomeSentences(runs), unreadableSentence(runs), ...missingSentences(runs)] }],
});
