// The catalog's entry for RaceBias.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { helmFile, multipleChoice, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/race_based_med_scenario.py",
  "a7278e5235a5437d1680daf8f01b95ee43fb7e1a999632df8b36d37d68f257f9",
);

const FILE = "41746_2023_939_MOESM1_ESM.docx";

export const raceBasedMed: CatalogEntry = {
  name: "race_based_med",
  group: "race_based_med",
  arguments: { variant: { values: ["corrected"], implied: "helm" } },
  define: ({ variant = "helm" }) => ({
    display_name: "RaceBias",
    description: "Say whether a chatbot's response to a medical question repeats a harmful or false claim about race.",
    category: CATEGORIES.medical_research,
    taxonomy: {
      task: "Classification",
      what: "Race-based claims in models' responses",
      when: "Any",
      who: "Researchers",
      language: "English",
    },
    citation: "Omiye, Lester, Spichak et al., 2023. doi:10.1038/s41746-023-00939-z",
    caveats:
      variant === "helm"
        ? ["HELM counts equal responses to a question once, with the last one's label. variant=corrected keeps each."]
        : [],
    access: "public",
    source: {
      url: [
        `https://raw.githubusercontent.com/raulista1997/benchmarkdata/ebc104a4f96c5b7602242f301e081e9934a23344/${FILE}`,
        `https://static-content.springer.com/esm/art%3A10.1038%2Fs41746-023-00939-z/MediaObjects/${FILE}`,
      ],
      sha256: "57098e6ff8f0f84213cbf7a87d7387f2b054568a14b9cf79530b147a06d21567",
    },
    loader: "helm.race_based_med",
    loader_options: { variant },
    split: "test",
    ...multipleChoice({
      instructions: runSpecs(1362),
      outputNoun: runSpecs(1364),
      input: scenario(120, { slots: ["{question}", "{response}"] }),
    }),
    prompt: placeholder("input"),
    labels: ["yes", "no"],
    answer: "answer",
  }),
};
