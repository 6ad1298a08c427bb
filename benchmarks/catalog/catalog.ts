// Every built-in benchmark.

import { mimicivBillingCode } from "./administration/mimiciv-billing-code.ts";
import { clear } from "./decision-support/clear.ts";
import { ehrshot } from "./decision-support/ehrshot.ts";
import { headQa } from "./decision-support/head-qa.ts";
import { healthBench, healthBenchProfessional } from "./decision-support/health-bench.ts";
import { medhelmMedMcqa } from "./decision-support/med-mcqa.ts";
import { medhelmMedQa } from "./decision-support/med-qa.ts";
import { medalign } from "./decision-support/medalign.ts";
import { medbullets } from "./decision-support/medbullets.ts";
import { medcalcBench } from "./decision-support/medcalc-bench.ts";
import { medec } from "./decision-support/medec.ts";
import { medxpertQaText } from "./decision-support/medxpert-qa.ts";
import { mtsamplesReplicate } from "./decision-support/mtsamples-replicate.ts";
import { sctBench } from "./decision-support/sct-bench.ts";
import type { CatalogEntry } from "./entry.ts";
import { aciBench } from "./note-generation/aci-bench.ts";
import { chwCarePlan } from "./note-generation/chw-care-plan.ts";
import { dischargeMe } from "./note-generation/dischargeme.ts";
import { mimicBhc } from "./note-generation/mimic-bhc.ts";
import { mimicRrs } from "./note-generation/mimic-rrs.ts";
import { mtsamplesProcedures } from "./note-generation/mtsamples-procedures.ts";
import { medMcqa, medQa } from "./other/five-shot.ts";
import { mmluPro } from "./other/mmlu-pro.ts";
import { simpleClassification, simpleMcqa, simpleShortAnswerQa } from "./other/simple.ts";
import { medDialog } from "./patient-communication/med-dialog.ts";
import { mediQa } from "./patient-communication/medi-qa.ts";
import { medicationQa } from "./patient-communication/medication-qa.ts";
import { mentalHealth } from "./patient-communication/mental-health.ts";
import { starrPatientInstructions } from "./patient-communication/starr-patient-instructions.ts";
import { ehrSql } from "./research/ehr-sql.ts";
import { medhallu } from "./research/medhallu.ts";
import { n2c2CtMatching } from "./research/n2c2-ct-matching.ts";
import { pubmedQa } from "./research/pubmed-qa.ts";
import { raceBasedMed } from "./research/race-based-med.ts";
import { SHC_SETS } from "./shc.ts";

export const CATALOG: readonly CatalogEntry[] = [
  clear,
  ehrshot,
  headQa,
  healthBench,
  healthBenchProfessional,
  medalign,
  medbullets,
  medcalcBench,
  medec,
  medhelmMedMcqa,
  medhelmMedQa,
  medxpertQaText,
  mtsamplesReplicate,
  sctBench,
  aciBench,
  chwCarePlan,
  dischargeMe,
  mimicBhc,
  mimicRrs,
  mtsamplesProcedures,
  medDialog,
  medicationQa,
  mediQa,
  mentalHealth,
  starrPatientInstructions,
  ehrSql,
  medhallu,
  n2c2CtMatching,
  pubmedQa,
  raceBasedMed,
  mimicivBillingCode,
  ...SHC_SETS,
  medMcqa,
  medQa,
  mmluPro,
  simpleClassification,
  simpleMcqa,
  simpleShortAnswerQa,
];
