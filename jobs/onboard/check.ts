// Runs a benchmark through the stages that call no model, and reports anything that would make its scores misleading.

import * as Effect from "effect/Effect";
import { isPrivate } from "../../base/access.ts";
import { showPlace } from "../../base/errors.ts";
import { findColumn, questionCells } from "../../base/formats/columns.ts";
import { columnsIn } from "../../base/formats/field-path.ts";
import { withholding } from "../../base/withheld.ts";
import { counted, quoted } from "../../base/wording.ts";
import { computedMetrics } from "../../benchmarks/attached.ts";
import { digestOfJson } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { Message } from "../../models/protocol.ts";
import { expectedReply } from "../../stages/adapt/layout.ts";
import { unlabelled } from "../../stages/data-errors.ts";
import type { DialogueTexts } from "../../stages/dialogue.ts";
import { LATEST_EDITION } from "../../stages/edition.ts";
import { needsReferences } from "../../stages/fit.ts";
import { type GraphError, type GraphServices, type Prepared, prepare } from "../../stages/graph.ts";
import type { Instance } from "../../stages/records.ts";
import type { Benchmark } from "../../stages/run-spec.ts";
import { looksLikeModelOutput } from "./field-names.ts";
import { InstanceChecker } from "./instance-checker.ts";

export interface ShownPrompt {
  readonly id: string;
  readonly before: readonly Message[];
  readonly prompt: string;
  readonly dialogue?: Pick<DialogueTexts, "prompts" | "script"> &
    Record<"first_line" | "closing_question", string | null>;
  readonly media: readonly { readonly type: string; readonly bytes: number }[];
  /** The reply that would be right. */
  readonly answer: string | null;
}

const shownDialogue = ({
  prompts,
  firstLine,
  script,
  closing,
}: DialogueTexts): NonNullable<ShownPrompt["dialogue"]> => ({
  prompts,
  first_line: firstLine,
  script,
  closing_question: closing,
});

export interface CheckReport {
  readonly name: string;
  readonly file: string;
  readonly arguments: Readonly<Record<string, string>>;
  readonly ok: boolean;
  readonly task: string | null;
  readonly split: string | null;
  readonly instances: number;
  readonly metrics: readonly string[];
  readonly inferred: readonly string[];
  readonly prompts: readonly ShownPrompt[];
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
}

const modelOutputErrors = ({ mapping, allowedInputs, placeOf }: Benchmark, { fit, rows }: Prepared): string[] =>
  [...new Set([...fit.slots, ...fit.media, ...rows.facts.optionColumns])]
    .filter((name) => findColumn(name, allowedInputs) === undefined)
    .filter((name) => {
      const path = mapping.fields.find(([field]) => field === name)?.[1] ?? name;
      return [name, ...columnsIn(path), ...path.split(".")].some(looksLikeModelOutput);
    })
    .map(
      (name) =>
        `${showPlace(placeOf("input"))}: the prompt shows ${quoted(name)}, which looks like a model's output. Take it out or, if that is the task, list it under "allow_inputs".`,
    );

export const checkBenchmark = (
  benchmark: Benchmark,
  shown: number,
): Effect.Effect<CheckReport, GraphError, GraphServices> =>
  Effect.gen(function* () {
    const { mapping, metrics, sources } = benchmark;
    const computed = yield* computedMetrics(benchmark, metrics, benchmark.placeOf("metrics"));
    const prepared = yield* prepare({
      benchmark,
      metrics: computed,
      maxInstances: undefined,
      sample: "helm",
      edition: LATEST_EDITION,
    });
    const { instances, examples, media, prompts, rows, count } = prepared;
    const checker = new InstanceChecker(mapping.task, mapping.shuffle !== null);
    // The prompts to show are spread over the data, because its first rows are often unlike the rest.
    const positions = new Set(Array.from({ length: shown }, (_, index) => Math.floor((index * count) / shown)));
    const samples: ShownPrompt[] = [];
    const inputOf = ({ fields }: Instance): string =>
      digestOfJson(questionCells(Object.fromEntries(prepared.fit.slots.map((slot) => [slot, fields[slot] ?? ""]))));
    const exampleInputs = new Set((examples ? yield* Records.readAll(examples.output) : []).map(inputOf));
    let [position, seenBefore] = [0, 0];

    const { columns, optionColumns } = rows.facts;
    const asked = prepared.fit.slots.filter((slot) => columns.includes(slot) && !optionColumns.includes(slot));
    const outputs = { instance: instances.output, prompt: prompts.output, ...(media && { attached: media.output }) };
    yield* Records.forEach(Records.join(outputs), ({ instance, prompt, attached }) => {
      checker.add(
        instance,
        prompt,
        attached,
        asked.map((slot) => instance.fields[slot] ?? ""),
      );
      if (exampleInputs.size > 0 && exampleInputs.has(inputOf(instance))) seenBefore++;
      if (!positions.has(position++)) return;
      samples.push({
        id: instance.id,
        before: prompt.before ?? [],
        prompt: prompt.text,
        ...(prompt.dialogue && { dialogue: shownDialogue(prompt.dialogue) }),
        media: (attached?.parts ?? []).map(({ type, data }) => ({ type, bytes: Buffer.byteLength(data, "base64") })),
        answer: instance.correct === null ? null : expectedReply(instance),
      });
    });

    const missingLabels = needsReferences(benchmark) ? unlabelled(benchmark, rows.facts) : undefined;
    const errors = [
      ...modelOutputErrors(benchmark, prepared),
      ...(missingLabels ? [withholding(benchmark.access)(missingLabels).message] : []),
    ];
    return {
      name: benchmark.name,
      file: benchmark.file.shown,
      arguments: benchmark.arguments,
      ok: errors.length === 0,
      task: mapping.task,
      split: benchmark.split,
      instances: count,
      metrics,
      inferred: sources.flatMap(
        ({ part }) => rows.facts.inferred[part.label] ?? examples?.facts.inferred[part.label] ?? [],
      ),
      prompts: samples,
      errors,
      warnings: [
        ...checker.warnings(!isPrivate(benchmark.access)),
        ...(seenBefore > 0
          ? [`A few-shot example asks the same as ${counted(seenBefore, "instance")}, and shows the answer.`]
          : []),
        ...(!missingLabels && rows.facts.emptyAnswers > 0
          ? [`The answer is empty in ${counted(rows.facts.emptyAnswers, "row")}.`]
          : []),
      ],
    };
  });
