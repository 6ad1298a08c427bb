// AgentClinic's cases, with what each participant knows. The authors put mappings in their prompts as Python prints them.
import * as Schema from "effect/Schema";
import { inputError } from "../../../base/errors.ts";
import { parseJson } from "../../../base/json.ts";
import { repr } from "../../../base/python.ts";
import { type BuiltInLoader, mappedTable } from "./loader.ts";

const Mapping = Schema.Record({ key: Schema.String, value: Schema.Unknown });

const Case = Schema.Struct({
  Objective_for_Doctor: Schema.String,
  Patient_Actor: Mapping,
  Physical_Examination_Findings: Mapping,
  Test_Results: Mapping,
  Correct_Diagnosis: Schema.String,
});

const isCase = Schema.is(Case);

export const agentClinic: BuiltInLoader = {
  name: "titer.agent_clinic",
  load: (files) =>
    mappedTable(files, {
      file: "AgentClinic's JSON Lines file",
      from: ["OSCE_Examination"],
      to: ["objective", "history", "results", "diagnosis"],
      map: ({ OSCE_Examination }, place) => {
        const found = parseJson(OSCE_Examination);
        if (!isCase(found))
          throw inputError(place, "this case is incomplete.", `Give it ${Object.keys(Case.fields).join(", ")}.`);
        return {
          objective: found.Objective_for_Doctor,
          history: repr(found.Patient_Actor),
          results: repr({ ...found.Physical_Examination_Findings, tests: found.Test_Results }),
          diagnosis: found.Correct_Diagnosis,
        };
      },
    }),
};
