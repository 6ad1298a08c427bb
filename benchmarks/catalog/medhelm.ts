// MedHELM's leaderboard: which benchmarks it has, and how many instances of each it scores. The values of their
// arguments are the `usual` ones of their catalog entries.
import { CATALOG } from "./catalog.ts";
import type { CatalogEntry } from "./entry.ts";
import { SHC_SETS } from "./shc.ts";

const NAMES = [
  "aci_bench",
  "chw_care_plan",
  "clear",
  "dischargeme",
  "ehr_sql",
  "ehrshot",
  "head_qa",
  "med_dialog",
  "medalign",
  "medbullets",
  "medcalc_bench",
  "medec",
  "medhallu",
  "medhelm_med_mcqa",
  "medhelm_med_qa",
  "medi_qa",
  "medication_qa",
  "mental_health",
  "mimic_bhc",
  "mimic_rrs",
  "mimiciv_billing_code",
  "mtsamples_procedures",
  "mtsamples_replicate",
  "n2c2_ct_matching",
  "pubmed_qa",
  "race_based_med",
  "starr_patient_instructions",
  ...SHC_SETS.map(({ name }) => name),
];

export const MEDHELM: readonly CatalogEntry[] = CATALOG.filter(({ name }) => NAMES.includes(name));

const SAMPLE_SIZE = 1000;
const CLEAR_SAMPLE_SIZE = 100;

/** `asked` is the user's own sample size. CLEAR keeps its smaller one, which HELM's run entries fix. */
export const sampleSizeOf = ({ name }: CatalogEntry, asked: number = SAMPLE_SIZE): number =>
  name === "clear" ? Math.min(asked, CLEAR_SAMPLE_SIZE) : asked;
