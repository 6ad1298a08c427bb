// The catalog's entries for Stanford Health Care's ten benchmarks. They differ only in what shc-table.ts lists.
import { type BenchmarkKeys, type CatalogEntry, DATA_PATH, placeholder } from "./entry.ts";
import { helmFile, multipleChoice, NOT_PUBLISHED, runSpecs, VARIANT } from "./helm.ts";
import { SHC_TABLE, type ShcSet } from "./shc-table.ts";

const COLLAPSES =
  "As in HELM, rows with the same question and context count once, with the last one's label. variant=corrected keeps them all.";
const EMPTY_GOLD = "quasi_prefix_exact_match passes any option when the answer is A, which it drops as an article.";

const entryOf = (set: ShcSet): CatalogEntry => {
  const { id, specLine, question = "prompt", labels = ["A", "B"], isNumbered = false } = set;
  const scenario = helmFile(`scenarios/shc_${id}_scenario.py`, set.sha256);
  const slots = [...(isNumbered ? ["{row}"] : []), `{${question}}`, "{context}"];
  const definition = (collapses: boolean): BenchmarkKeys => ({
    display_name: set.displayName,
    description: set.description,
    category: set.category,
    taxonomy: { task: set.task ?? "Classification", what: set.what, when: set.when, who: set.who, language: "English" },
    ...(set.citation && { citation: set.citation }),
    caveats: [...(collapses ? [COLLAPSES] : []), ...(set.caveat ? [set.caveat] : []), EMPTY_GOLD],
    access: "private",
    source: { path: DATA_PATH },
    format: "csv",
    split: "test",
    clean: "newlines",
    ...(set.skipsUnlabelled && { filter: { label: { not: "" } } }),
    ...(collapses && { collapse: [question, "context"] }),
    ...(isNumbered && { row_number: "row" }),
    ...multipleChoice({
      instructions: runSpecs(specLine),
      inputNoun: runSpecs(specLine + 1),
      outputNoun: runSpecs(specLine + 2),
      input: scenario(set.inputLine, { slots }),
    }),
    prompt: placeholder("input"),
    labels,
    answer: "label",
  });
  return {
    name: `shc_${id}_med`,
    group: `shc_${id}_med`,
    ...(!isNumbered && { arguments: { variant: VARIANT } }),
    dataPath: {
      mustBe: `a CSV file with the columns ${question}, context and label (${labels.join(" or ")})`,
      access: NOT_PUBLISHED,
    },
    define: ({ variant }) => definition(!isNumbered && variant === undefined),
  };
};

export const SHC_SETS: readonly CatalogEntry[] = SHC_TABLE.map(entryOf);
