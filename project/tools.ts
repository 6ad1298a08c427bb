// Makes a participant of a tool that a plug-in exports. Its identity is that of an application: the digests of its code
// and its data. An edit to either makes it another tool, whose results are asked for again.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { compileSchema } from "../base/json-schema.ts";
import type { Tool } from "../base/plugin-types.ts";
import { isFile } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import type { PluginExport } from "../benchmarks/plugins/plugins.ts";
import { toolModule } from "../models/applications/function-host.ts";
import type { Model } from "../models/model.ts";
import { FREE } from "../models/money/prices.ts";
import { withIdentity } from "./application-identity.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
/** A query's result is recorded, so SQL's date functions can't be given the real time. */
const DEFAULT_NOW = "2025-01-01 00:00:00";

const NO_ARGUMENTS = { type: "object", properties: {} };
const QUERY_ARGUMENTS = {
  type: "object",
  properties: { query: { type: "string", description: "One SELECT statement for SQLite." } },
  required: ["query"],
  additionalProperties: false,
};

/** Signs that a module reads something which its own bytes don't cover. */
const READS_OUTSIDE = /["'](node:)?(fs|fs\/promises|child_process|https?|sqlite)["']|sqlite3|\bfetch\(/;

const mistakeIn = (root: string, { run, database, parameters }: Tool): [problem: string, fix: string] | undefined => {
  if ((run === undefined) === (database === undefined)) return ['needs either "run" or "database"', "Give it one."];
  if (database !== undefined && parameters) return ['has a "database", so it takes a query', 'Remove "parameters".'];
  if (database !== undefined && !isFile(resolve(root, database)))
    return [`has no database at ${database}`, "Give its path from the project's folder."];
  if (parameters && parameters.type !== "object")
    return ['has "parameters" that are not the JSON Schema of an object', 'Start them with type: "object".'];
  return undefined;
};

const toolModel = (
  project: Project,
  { name, definition, module: { files } }: PluginExport<"tool">,
): Effect.Effect<Model, InputError, Warnings> =>
  Effect.gen(function* () {
    const { description, database, depends_on = [], sees = [], now = DEFAULT_NOW } = definition;
    const place = { file: files[0].shown };
    const mistake = mistakeIn(project.root, definition);
    if (mistake) return yield* inputError(place, `the tool ${name} ${mistake[0]}.`, mistake[1]);
    const schema = database === undefined ? (definition.parameters ?? NO_ARGUMENTS) : QUERY_ARGUMENTS;
    // A schema library may leave symbols or undefined values in its objects, which a manifest can't hold.
    const parameters = JSON.parse(JSON.stringify(schema)) as JsonObject;
    yield* attempt(
      () => compileSchema(parameters),
      (cause) => inputError(place, `the tool ${name} has a bad JSON Schema (${messageOf(cause)}).`, "Fix it."),
    );

    const { allow_private = false, revision, limits } = project.file?.value.tools?.[name] ?? {};
    const isCovered = database !== undefined || definition.depends_on !== undefined || revision !== undefined;
    if (!isCovered && files.some(({ text }) => READS_OUTSIDE.test(text)))
      yield* warn(
        `The tool ${name} is run again only if its code changes. List any files that it reads in its "depends_on", or give it a "revision" under "tools" in ${PROJECT_FILE}.`,
      );
    const declared: Model = {
      name: `tool/${name}`,
      api: "tool",
      wireName: name,
      endpoint: { application: revision === undefined ? {} : { revision } },
      extraBody: { name, description, parameters, ...(sees.length > 0 && { sees: [...new Set(sees)].sort() }) },
      allowPrivate: allow_private,
      price: FREE,
    };
    const { application, ...model } = yield* withIdentity(project, declared, {
      entry: { module: files[0].path },
      dependsOn: database === undefined ? depends_on : [database, ...depends_on],
      limits: { timeout_seconds: DEFAULT_TIMEOUT_SECONDS, ...limits },
    }).pipe(Effect.mapError(({ problem, fix }) => inputError(place, `in the tool ${name}, ${problem}`, fix)));
    if (application === undefined || !("code" in application.launch)) return model;
    return database === undefined
      ? { ...model, application: { ...application, launch: { code: toolModule(application.launch.code) } } }
      : { ...model, database: { path: resolve(project.root, database), now, hasChanged: application.hasChanged } };
  });

/** One command sees one version of a tool, however many benchmarks offer it. */
const known = new WeakMap<PluginExport<"tool">["module"], Map<string, Model>>();

/** The caller has checked that exactly one plug-in exports it. */
export const findTool = (project: Project, name: string): Effect.Effect<Model, InputError, Warnings> =>
  Effect.gen(function* () {
    const found = (yield* project.plugins.all("tool")).find((each) => each.name === name) as PluginExport<"tool">;
    const models = known.get(found.module) ?? new Map<string, Model>();
    const model = models.get(name) ?? (yield* toolModel(project, found));
    known.set(found.module, models.set(name, model));
    return model;
  });
