// Builds a `Benchmark` from a definition: it fills in arguments, wording and defaults, checks the keys against each
// other, and finds the data, templates, judges and plug-ins that they name.

import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import type { TextFile } from "../base/text-file.ts";
import type { UserFile } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { listed, quoted } from "../base/wording.ts";
import type { About, Benchmark, Cited } from "../stages/run-spec.ts";
import { type Arguments, augmentationIn, takesPatient, withArguments } from "./arguments.ts";
import { readAttached } from "./attached.ts";
import { withAugmentation } from "./augmentations.ts";
import { readSources } from "./data-sources.ts";
import { checkEncoding, type Definition, readDefinition } from "./definition.ts";
import { readDialogue } from "./dialogue.ts";
import { readFieldRules, readResponseSchema } from "./extraction.ts";
import { asList, fewShotOf, readMapping } from "./mapping.ts";
import { readMetrics } from "./metric-entries.ts";
import { readPerturbations } from "./perturbations.ts";
import { readPrompt } from "./prompt.ts";
import { promptCreditOf } from "./prompt-credit.ts";
import type { Resolver } from "./resolver.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";
import { readTools } from "./tools.ts";
import { withWording } from "./wording.ts";

const DEFAULT_MAX_TOKENS = 1024;

const BUILT_IN_LOADER = /^(helm|titer)\./;

const aboutOf = (value: BenchmarkFile): About => {
  const { display_name, category, taxonomy, license, citation, contamination_risk = "unknown" } = value;
  const prompt_source = promptCreditOf(value);
  const stated = Object.entries({ display_name, category, taxonomy, license, citation, prompt_source });
  return { ...Object.fromEntries(stated.filter(([, words]) => words)), contamination_risk };
};

const reportIgnored = ({ file, ignored = [] }: Definition): Effect.Effect<void, never, Warnings> => {
  const keys = listed(
    ignored.map((path) => quoted(path.join("."))),
    20,
  );
  return keys === "" ? Effect.void : warn(`${file.shown}: Titer ignores ${keys}, as HELM does.`);
};

export const buildBenchmark = (
  definition: Definition,
  given: Arguments,
  resolver: Resolver,
): Effect.Effect<Benchmark, InputError, Warnings> =>
  Effect.gen(function* () {
    const { file, value: written, placeOf } = definition;
    // Python has already applied a scenario's arguments.
    const { value, wording } = yield* withWording(
      {
        value: written.scenario ? withAugmentation(written, given.data_augmentation) : withArguments(written, given),
        placeOf,
      },
      resolver,
    );
    yield* reportIgnored(definition);
    yield* checkEncoding({ value, placeOf });
    const { loader, loader_options = {} } = value;
    const builtInLoader =
      loader !== undefined && BUILT_IN_LOADER.test(loader) ? { name: loader, options: loader_options } : null;
    if (value.loader_options !== undefined && !builtInLoader)
      return yield* inputError(placeOf("loader_options"), "only a built-in loader takes options.", "Remove them.");
    const context = { ...resolver, ...definition, value };
    const fewShot = fewShotOf(value);
    const { schema, file: responseSchema } = (yield* readResponseSchema(context)) ?? {};
    const benchmark: Omit<Benchmark, "perturbations"> = {
      name: value.name,
      file,
      placeOf,
      arguments: given,
      about: aboutOf(value),
      caveats: value.caveats ?? [],
      wording,
      builtInLoader,
      access: value.access ?? null,
      mapping: yield* readMapping(context),
      attached: yield* readAttached(context),
      ...(yield* readMetrics(context)),
      ...(yield* readSources(context, fewShot, given.split !== undefined)),
      ...(yield* readPrompt(context, schema)),
      responseSchema,
      fieldRules: yield* readFieldRules(context),
      dialogue: yield* readDialogue(context, takesPatient(written) ? given.patient : undefined),
      tools: yield* readTools(context),
      reading: {
        format: value.format ?? null,
        sheet: value.sheet ?? null,
        headerRow: value.header_row ?? null,
        records: value.records ?? null,
        conversation: value.conversation ?? null,
      },
      loader:
        loader === undefined || builtInLoader
          ? undefined
          : yield* resolver.findPlugin("loader", loader, placeOf("loader")),
      fewShot,
      ...(value.scenario && {
        scenario: { examples: value.scenario.examples, splitOrder: value.scenario.split_order },
      }),
      media: asList(value.media),
      groups: asList(value.group_by),
      // `unpivot` makes several instances of one row, which differ in the field "column".
      idFields: value.id_field === undefined ? [] : [value.id_field, ...(value.unpivot ? ["column"] : [])],
      clusters: asList(value.cluster_by),
      allowedInputs: asList(value.allow_inputs),
      sampling: {
        maxTokens: value.max_tokens ?? DEFAULT_MAX_TOKENS,
        temperature: value.temperature ?? 0,
        stop: value.stop_sequences ?? [],
        completions: value.completions ?? 1,
        ...(schema && { schema }),
      },
    };
    const { perturbations, wordLists } = yield* readPerturbations(
      context,
      benchmark,
      augmentationIn(written, given) !== undefined,
    );
    return { ...benchmark, perturbations, wording: [...wording, ...wordLists] };
  });

/** Builds the benchmark of a stored file, which keeps the name under which a manifest cites it. */
export const readBenchmark = (
  stored: Cited<UserFile | TextFile>,
  given: Arguments,
  resolver: Resolver,
): Effect.Effect<Benchmark, InputError, Warnings> =>
  Effect.flatMap(readDefinition(stored), (definition) =>
    buildBenchmark({ ...definition, file: { ...definition.file, cited: stored.cited } }, given, resolver),
  );
