// Writes the JSON Schemas in schemas/ from the Effect schemas. A test fails if the committed files are out of date.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as JSONSchema from "effect/JSONSchema";
import { BenchmarkFile } from "../benchmarks/schema/benchmark-file.ts";
import { Manifest } from "../manifests/manifest.ts";
import { ProjectFile } from "../project/project-file.ts";

const SCHEMAS = {
  manifest: { ...JSONSchema.make(Manifest), title: "A Titer manifest" },
  project: { ...JSONSchema.make(ProjectFile), title: "A Titer project file, titer.yaml" },
  benchmark: { ...JSONSchema.make(BenchmarkFile), title: "A Titer benchmark file" },
};

/** Effect gives the same `$id` to every unknown value, and validators refuse a schema that repeats an `$id`. */
const withoutIds = (key: string, value: unknown): unknown => (key === "$id" ? undefined : value);

const folder = process.argv[2] ?? "schemas";
mkdirSync(folder, { recursive: true });
for (const [name, schema] of Object.entries(SCHEMAS))
  writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(schema, withoutIds, 2)}\n`);
