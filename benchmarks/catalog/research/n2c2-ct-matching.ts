// The catalog's entry for N2C2-CT Matching.
import { CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { helmFile, multipleChoice, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/n2c2_ct_matching_scenario.py",
  "0bd09df6fdaa43a8d6dfe21edc9e4e121b3e81f8064dd2e4cb56556bd82b2139",
);

/** The line of each criterion's definition. */
const CRITERIA = {
  ABDOMINAL: 43,
  "ADVANCED-CAD": 45,
  "ALCOHOL-ABUSE": 51,
  "ASP-FOR-MI": 52,
  CREATININE: 53,
  "DIETSUPP-2MOS": 54,
  "DRUG-ABUSE": 60,
  ENGLISH: 61,
  HBA1C: 64,
  "KETO-1YR": 65,
  "MAJOR-DIABETES": 66,
  "MAKES-DECISIONS": 71,
  "MI-6MOS": 75,
} as const;

type Criterion = keyof typeof CRITERIA;

const RULE = "-".repeat(100);

export const n2c2CtMatching: CatalogEntry = {
  name: "n2c2_ct_matching",
  group: "n2c2_ct_matching",
  arguments: {
    subject: {
      values: Object.keys(CRITERIA) as [Criterion, ...Criterion[]],
      usual: ["ABDOMINAL", "ADVANCED-CAD", "CREATININE"],
    },
  },
  dataPath: {
    mustBe: "the folder whose test/ holds the XML files of n2c2 2018, track 1",
    access: "Harvard Medical School's DBMI Data Portal gives them out under a data use agreement.",
  },
  define: ({ subject = "ABDOMINAL" }) => ({
    display_name: "N2C2-CT Matching",
    description: "Say from a patient's notes whether they meet one criterion for entering a clinical trial.",
    category: CATEGORIES.medical_research,
    taxonomy: {
      task: "Classification",
      what: "Eligibility for a trial, one criterion at a time",
      when: "Before a trial",
      who: "Researchers",
      language: "English",
    },
    citation: "Stubbs, Filannino, Soysal, Henry and Uzuner, 2019. JAMIA 26(11), 1163-1171",
    access: "gated",
    source: { path: `${DATA_PATH}/test`, files: "*.xml" },
    loader: "helm.n2c2_ct_matching",
    loader_options: { criterion: subject, definition: placeholder("definition"), note: placeholder("note") },
    split: "test",
    ...multipleChoice({
      instructions: runSpecs(1421),
      inputNoun: runSpecs(1422),
      outputNoun: runSpecs(1423),
      definition: scenario(CRITERIA[subject as Criterion], { ordinal: 1 }),
      note: scenario(217, { slots: ["{number}", "{date}", "{text}"] }),
      input: scenario(222, {
        slots: [subject, "{definition}", "{note_count}", RULE, "{notes}", RULE, "{current_date}", subject],
      }),
    }),
    prompt: placeholder("input"),
    labels: ["yes", "no"],
    answer: "answer",
  }),
};
