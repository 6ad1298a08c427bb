// Lists the files that a manuscript is built from. `export` and `bundle` both write them, at the same paths. `verify`
// writes a bundle's again and compares the bytes, so they must not depend on the machine or on the time.
import * as Effect from "effect/Effect";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { methodsFiles } from "../methods/files.ts";
import { differencesIn } from "./differences.ts";
import { manuscriptTables } from "./manuscript-tables.ts";
import { numbersJson, numbersOf } from "./numbers.ts";
import { numbersLatex } from "./numbers-latex.ts";
import { pdfFigures } from "./pdf-figures.ts";
import type { ManuscriptFile, Study } from "./study.ts";

type Writer = (study: Study) => Effect.Effect<readonly ManuscriptFile[], AuditError, Blobs>;

const numberFiles: Writer = (study) =>
  Effect.map(differencesIn(study), (differences) => {
    const numbers = numbersOf(study.board, differences);
    return [numbersLatex(study.board, numbers), numbersJson(study.board, numbers)];
  });

const latexTables: Writer = ({ board }) => Effect.sync(() => manuscriptTables(board));

const figures: Writer = ({ board }) => Effect.promise(() => pdfFigures(board));

const WRITERS: readonly Writer[] = [numberFiles, latexTables, figures, methodsFiles];

export const manuscriptFiles = (study: Study): Effect.Effect<ManuscriptFile[], AuditError, Blobs> =>
  Effect.map(
    Effect.forEach(WRITERS, (write) => write(study)),
    (files) => files.flat(),
  );
