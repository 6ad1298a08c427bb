// HELM's groups: run groups of benchmarks, which --groups-to-run selects, and groups of models, as in `model=text`.
import * as Effect from "effect/Effect";
import { CATEGORIES, type CatalogEntry } from "../../benchmarks/catalog/entry.ts";
import { type BenchmarkLocation, peekDefinition } from "../../benchmarks/definition.ts";

const MODEL_GROUP =
  /^(ablation_)?(all|text|code|text_code|instruction_following|(full|limited)_functionality_text|biomedical|vlm|audiolm|ablation)$/;

export const isModelGroup = (name: string): boolean => MODEL_GROUP.test(name);

/** Groups that HELM's run specs put a benchmark in, besides the one in its schema. */
const OLDER_GROUPS = {
  clinical: ["medec", "medbullets", "medbullets_freetext", "aci_bench", "chw_care_plan"],
  biomedical: ["head_qa"],
};

const groupsInCatalog = ({ name, group }: CatalogEntry): string[] => [
  group,
  ...Object.entries(OLDER_GROUPS).flatMap(([older, members]) => (members.includes(name) ? [older] : [])),
];

/** The names by which --groups-to-run can select a benchmark: its own, its run groups' and its category's. */
export const groupsOf = (location: BenchmarkLocation): Effect.Effect<string[]> =>
  Effect.map(peekDefinition(location), (file) => [
    ...(file ? [file.name] : []),
    ...("entry" in location ? groupsInCatalog(location.entry) : []),
    ...Object.entries(CATEGORIES).flatMap(([id, title]) => ([id, title].includes(file?.category ?? "") ? [id] : [])),
  ]);
