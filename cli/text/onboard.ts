// What `titer onboard` prints.
import { clipped, counted } from "../../base/wording.ts";
import type { Checked } from "../../jobs/onboard/check.ts";
import { looksLikeModelOutput } from "../../jobs/onboard/field-names.ts";
import type { Shape } from "../../jobs/onboard/fields.ts";
import type { Look } from "../../jobs/onboard/look.ts";
import type { Proposal } from "../../jobs/onboard/propose.ts";
import { shownLines } from "./check.ts";
import { columnsFor } from "./table.ts";

export interface ShownField {
  readonly name: string;
  readonly shape: Shape;
  readonly filled: number;
  readonly distinct: number;
  readonly example: string;
  /** Null if it is skipped. */
  readonly use: string | null;
  readonly model_output: boolean;
}

export interface Onboarded {
  /** Whether the file that was written passes `check`. */
  readonly ok: boolean;
  readonly name: string;
  readonly source: string;
  readonly rows: number;
  readonly fields: readonly ShownField[];
  readonly task: string | null;
  readonly split: string | null;
  readonly standard_format: boolean;
  readonly written: readonly string[];
  readonly trouble: readonly string[];
  /** Null if the data can't be loaded as drafted. */
  readonly check: Checked | null;
}

const SHAPES: Readonly<Record<Shape, string>> = {
  empty: "empty",
  text: "text",
  list: "list",
  objects: "list of objects",
  object: "object",
  lettered: "lettered options",
  media: "media",
};

export const shownFields = ({ fields }: Proposal, { columns }: Look, uses: ReadonlyMap<string, string>): ShownField[] =>
  fields
    .filter(({ name }) => columns.includes(name))
    .map(({ name, shape, filled, distinct }) => ({
      name,
      shape,
      filled: filled.length,
      distinct,
      example: clipped((filled[0] ?? "").slice(0, 200).replace(/\s+/g, " ").trim(), 44),
      use: uses.get(name) ?? null,
      model_output: looksLikeModelOutput(name),
    }));

export const fieldLines = (fields: readonly ShownField[]): string[] => {
  const rows = [
    ["Field", "Holds", "Filled", "Distinct", "Example", "Use"],
    ...fields.map(({ name, shape, filled, distinct, example, use, model_output }) => [
      clipped(name.replace(/\s+/g, " "), 30),
      SHAPES[shape],
      String(filled),
      String(distinct),
      example,
      use ?? (model_output ? "set aside: a model's output" : ""),
    ]),
  ];
  return rows.map(columnsFor(rows, ["left", "left", "right", "right", "left", "left"]));
};

export const onboardText = ({
  ok,
  name,
  source,
  rows,
  fields,
  task,
  split,
  standard_format,
  written,
  trouble,
  check,
}: Onboarded): string =>
  [
    `${source}: ${counted(rows, "row")}${split === null ? "" : ` in the ${split} split`}`,
    "",
    ...fieldLines(fields),
    ...(check?.prompts.flatMap(shownLines) ?? []),
    "",
    ...(check && check.inferred.length > 0 ? [`Read: ${check.inferred.join("; ")}.`] : []),
    ...(standard_format
      ? ["The prompt is Titer's standard format. For a paper's wording, give --prompt-file and --prompt-source."]
      : []),
    ...trouble.map((each) => `Trouble: ${each}`),
    "",
    `Wrote ${written.join(" and ")}: ${task?.replace("_", " ")}${check ? `, ${counted(check.instances, "instance")}` : ""}.`,
    ok
      ? `Next: titer run ${name}:model=baseline/${task === "open_ended" ? "lead" : "random"}`
      : `It doesn't pass yet. Mend the trouble above, then: titer check ${name}`,
  ].join("\n");
