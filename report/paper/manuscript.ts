// Lists the files that a manuscript is built from. `export` and `bundle` both write them, at the same paths. `verify`
// writes a bundle's again and compares the bytes, so they must not depend on the machine or on the time.
import * as Effect from "effect/Effect";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { ManuscriptFile, Study } from "./study.ts";

type Writer = (study: Study) => Effect.Effect<readonly ManuscriptFile[], AuditError, Blobs>;

const WRITERS: readonly Writer[] = [];

export const manuscriptFiles = (study: Study): Effect.Effect<ManuscriptFile[], AuditError, Blobs> =>
  Effect.map(
    Effect.forEach(WRITERS, (write) => write(study)),
    (files) => files.flat(),
  );
