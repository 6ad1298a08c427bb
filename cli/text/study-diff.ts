// The text of `titer diff` for two states of a study.
import * as Arr from "effect/Array";
import { listed } from "../../base/wording.ts";
import type { Rank } from "../../report/leaderboard/leaderboard.ts";
import type { Place, RunChange, RunState, StandingChange, StudyDiff } from "../../report/study-diff.ts";
import { CHANGE_NOTE, changeCells, inputLines } from "./diff.ts";
import { indentedTable } from "./layout.ts";

const studyText = ({ kind, name, suite }: StudyDiff["first"]): string =>
  kind === "suite" ? `suite ${name}, as it is now` : `${kind} ${name}, of suite ${suite}`;

const rankText = (rank: Rank | null | undefined): string => {
  if (!rank) return "none";
  const [best, worst] = rank.range;
  return best === worst ? String(rank.rank) : `${rank.rank} (${best}–${worst})`;
};

/** Shows one value if it stayed the same, and both if it moved. */
const transition = (first: string | null, second: string | null): string =>
  first === null || second === null || first === second ? (second ?? first ?? "") : `${first} → ${second}`;

const placeCells = (first: Place | null, second: Place | null, isSameMetric = true): string[] => {
  const [before, after, change] = changeCells(first?.score ?? null, second?.score ?? null);
  return [
    first ? before : "",
    second ? after : "",
    isSameMetric ? change : "",
    transition(first && rankText(first.rank), second && rankText(second.rank)),
  ];
};

const PLACE_HEADINGS = ["First", "Second", "Change", "Rank"];

const runTable = (runs: readonly RunChange[]): string[] => {
  const marksOf = (state: RunState | null): string | null => state && (state.marks.join(", ") || "no mark");
  const rows = runs.map(({ name, first, second }) => [
    name,
    transition(first?.metric ?? null, second?.metric ?? null),
    ...placeCells(first, second, first?.metric === second?.metric),
    first?.marks.length || second?.marks.length ? transition(marksOf(first), marksOf(second)) : "",
  ]);
  return indentedTable(
    [["Run", "Metric", ...PLACE_HEADINGS], ...rows],
    ["left", "left", "right", "right", "right", "left", "left"],
  );
};

const causeLines = ({ diff }: RunChange): string[] => {
  if (diff === null) return [];
  const { inputs, correction, rows } = diff;
  return [
    ...inputs.flatMap(inputLines),
    ...(correction === null ? [] : [`  ${correction}.`]),
    ...(rows && rows.added + rows.removed + rows.changed > 0
      ? [`  rows: ${rows.added} added, ${rows.removed} removed, ${rows.changed} changed`]
      : []),
  ];
};

/** Runs with the same causes are shown together, so that an edited prompt is printed once for all of its models. */
const sectionsByCause = (runs: readonly RunChange[], heading: (run: RunChange) => string): string[][] =>
  Object.values(Arr.groupBy(runs, (run) => [heading(run), ...causeLines(run)].join("\n"))).map((group) => [
    heading(group[0]),
    ...causeLines(group[0]),
    "",
    ...runTable(group),
  ]);

const standingSections = (standings: readonly StandingChange[]): string[][] =>
  Object.entries(Arr.groupBy(standings, ({ table }) => `Standings that moved in ${table}:`)).map(([heading, rows]) => [
    heading,
    ...indentedTable(
      [["", ...PLACE_HEADINGS], ...rows.map(({ name, first, second }) => [name, ...placeCells(first, second)])],
      ["left", "right", "right", "right", "left"],
    ),
  ]);

export const studyDiffText = ({ first, second, runs, settings, standings }: StudyDiff): string => {
  const only = (change: RunChange["change"]): RunChange[] =>
    runs.filter((run) => run.change === change && !run.renamed_from && !run.renamed_to);
  const renamed = runs
    .filter((run) => run.renamed_from)
    .map((run) => ({ ...run, first: runs.find(({ name }) => name === run.renamed_from)?.first ?? null }));
  const [added, removed, changed, same] = [only("added"), only("removed"), only("changed"), only("same")];
  const section = (heading: string, rows: readonly RunChange[]): string[][] =>
    rows.length > 0 ? [[heading, ...runTable(rows)]] : [];
  const counts = Object.entries({ added, removed, renamed, changed, "the same": same });
  return [
    [`First   ${studyText(first)}`, `Second  ${studyText(second)}`],
    [`Runs: ${counts.map(([change, { length }]) => `${length} ${change}`).join(", ")}.`],
    ...section("Added:", added),
    ...section("Removed:", removed),
    ...sectionsByCause(renamed, () => "Under a model's new name:"),
    ...sectionsByCause(changed, ({ causes }) => `Changed by ${listed(causes) || "its metadata"}:`),
    ...section(
      "The same result, with another rank, mark or metric:",
      same.filter((run) => JSON.stringify(run.first) !== JSON.stringify(run.second)),
    ),
    ...(settings.length > 0
      ? [["Leaderboard settings that differ:", ...settings.flatMap((each) => inputLines({ ...each, patch: null }))]]
      : []),
    ...(standings.length > 0 ? standingSections(standings) : [["No standing moved."]]),
    ...(same.length < runs.length || standings.length > 0
      ? [[`${CHANGE_NOTE} In brackets are the ranks that the data allow.`]]
      : []),
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
};
