// The text of `titer diff` for two results: which inputs differ, and which instances changed their values.

import * as Arr from "effect/Array";
import { rowFormatter } from "../../base/terminal-text.ts";
import { counted } from "../../base/wording.ts";
import { shortId, withShortDigests } from "../../cache/digest.ts";
import type { ChangedInstance, Diff, MetricChange } from "../../manifests/audit/diff.ts";
import { indented } from "./layout.ts";
import { MATCH_SCORE, REPEATED_MATCHES_NOTE } from "./scores.ts";

const MAX_LISTED = 50;

export const inputLines = ({ name, first, second, patch }: Diff["inputs"][number]): string[] => [
  withShortDigests(`  ${name}: ${first ?? "none"} → ${second ?? "none"}`),
  ...(patch === null
    ? []
    : indented(patch || "The text is the same: only the name, line endings or encoding differ.", "    ")),
];

export const CHANGE_NOTE = "Change is the second minus the first.";

export const changeCells = (first: number | null, second: number | null): [string, string, string] => [
  first?.toFixed(3) ?? "none",
  second?.toFixed(3) ?? "none",
  first === null || second === null ? "" : `${second > first ? "+" : ""}${(second - first).toFixed(3)}`,
];

const withoutRepeatedMatches = (changes: readonly MetricChange[]): MetricChange[] =>
  Arr.dedupeWith(
    changes,
    (a, b) => MATCH_SCORE.test(a.metric) && MATCH_SCORE.test(b.metric) && a.first === b.first && a.second === b.second,
  );

const scoreLines = (scores: readonly MetricChange[]): string[] => {
  const shown = withoutRepeatedMatches(scores);
  const rows = [
    ["Score", "First", "Second", "Change"],
    ...shown.map(({ metric, first, second }) => [`  ${metric}`, ...changeCells(first, second)]),
  ];
  return [
    ...rows.map(rowFormatter(rows, ["left", "right", "right", "right"])),
    CHANGE_NOTE,
    ...(shown.length < scores.length ? [REPEATED_MATCHES_NOTE] : []),
  ];
};

const valueText = (value: number | null): string => (value === null ? "missing" : String(Number(value.toFixed(3))));

const movedLine = ({ first, second, values }: ChangedInstance): string => {
  const changes = withoutRepeatedMatches(values).map(
    (value) => `${value.metric} ${valueText(value.first)} → ${valueText(value.second)}`,
  );
  return `  ${first === second ? first : `${first} (now ${second})`}: ${changes.join(", ")}`;
};

const instanceLines = (instances: Diff["instances"]): string[] => {
  if (instances === null) return ["Instances can't be compared, as this store lacks their outputs."];
  const { compared, moved } = instances;
  return [
    `Values moved in ${moved.length} of the ${counted(compared, "instance")} that both have${moved.length > 0 ? ":" : "."}`,
    ...moved.slice(0, MAX_LISTED).map(movedLine),
    ...(moved.length > MAX_LISTED ? [`  and ${moved.length - MAX_LISTED} more, which --json lists`] : []),
  ];
};

export const diffText = ({ first, second, inputs, correction, steps, scores, rows, instances }: Diff): string =>
  [
    `First   ${shortId(first.manifest)}  ${first.name}`,
    `Second  ${shortId(second.manifest)}  ${second.name}`,
    "",
    inputs.length > 0 ? "Inputs that differ:" : "No input differs.",
    ...inputs.flatMap(inputLines),
    ...(correction === null ? [] : [`${correction}.`]),
    "",
    rows
      ? `Rows: ${rows.added} added, ${rows.removed} removed, ${rows.changed} changed.`
      : "Rows can't be compared, as this store lacks them.",
    steps.length > 0 ? `Outputs that differ: ${steps.join(", ")}.` : "No output differs.",
    "",
    ...scoreLines(scores),
    "",
    ...instanceLines(instances),
  ].join("\n");
