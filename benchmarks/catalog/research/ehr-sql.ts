// The catalog's entry for EHRSQL.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { generation, helmFile, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/ehr_sql_scenario.py",
  "1a6ecac3f4d2514c475bc9ecfb67b813fb530555fb87a4dadbbdd53a990c090f",
);

const FOLDER =
  "https://raw.githubusercontent.com/glee4810/EHRSQL/e172ec8e61391ecae2d872c8d0ba02a622222f54/dataset/ehrsql/eicu";

export const ehrSql: CatalogEntry = {
  name: "ehr_sql",
  group: "ehr_sql",
  define: () => ({
    display_name: "EHRSQL",
    description: "Write SQL for a question on intensive care records, or nothing if the tables can't answer it.",
    category: CATEGORIES.medical_research,
    taxonomy: {
      task: "Code generation",
      what: "A database query from a question",
      when: "Any",
      who: "Researchers",
      language: "English",
    },
    license: "CC BY 4.0",
    citation: "Lee et al., 2022. github.com/glee4810/EHRSQL",
    caveats: [
      "Under ehr_sql_execution_accuracy, always replying with nothing earns 38.4% and the reference queries earn 29.0%. See ehr_sql_execution_accuracy_corrected.",
      "HELM's database has 7 patients, so most reference queries give no rows, 0 or NULL. A wrong query often gives the same: one that never gives rows earns 37.0% of ehr_sql_execution_accuracy_corrected.",
      "ehr_sql_precision_answerable and ehr_sql_recall_answerable are one number: the share of all questions that are answerable and got a reply. Divide it by ehr_sql_total_predicted_answerable for precision, and by ehr_sql_total_ground_truth_answerable for recall.",
    ],
    access: "public",
    source: [
      { url: `${FOLDER}/eicu.sql`, sha256: "e423f49c2e45b7a4441f83dd69c18c7b01889958f58db4130a2b280de8b9ab28" },
      { url: `${FOLDER}/valid.json`, sha256: "e63ce19c6a55c7a97a010dabbd0297d30666e8631b36f6f0e1aa19ddd93c70a3" },
      { url: `${FOLDER}/test.json`, sha256: "b511d9294b8dac50840173ab18b3e42a5f03abef88c326b5a4393e75c9c7ed8f" },
    ],
    loader: "helm.ehr_sql",
    split: "test",
    ...generation({
      instructions: runSpecs(1297),
      inputNoun: runSpecs(1305),
      outputNoun: runSpecs(1306),
      input: scenario(100, { slots: ["{schema}", "{question}"] }),
    }),
    task: "open_ended",
    prompt: placeholder("input"),
    answer: "query",
    max_tokens: 1024,
    metric_source: {
      url: "https://github.com/raulista1997/benchmarkdata/raw/c4c252443fa9c52afb6960f53e51be278639bea2/eicu.sqlite",
    },
    metrics: [{ name: "ehr_sql_execution_accuracy" }, { name: "exact_match" }],
  }),
};
