// Two tools: one takes SQL, which Titer runs on a read-only copy of the database, and one is a function.
import type { Tool } from "titer";

const query_records: Tool = {
  description:
    "Queries the patient database. Its tables are patients(id, born, weight_kg, height_cm, allergy), medications(patient_id, drug) and labs(patient_id, test, value, taken).",
  database: "records/clinic.sql",
};

const body_mass_index: Tool<{ weight_kg: number; height_cm: number }> = {
  description: "Computes a body mass index, to one decimal place.",
  parameters: {
    type: "object",
    properties: { weight_kg: { type: "number" }, height_cm: { type: "number", exclusiveMinimum: 0 } },
    required: ["weight_kg", "height_cm"],
  },
  run: ({ weight_kg, height_cm }) => ((weight_kg * 10_000) / height_cm ** 2).toFixed(1),
};

export const tools = { query_records, body_mass_index };
