// Builds the part of the site that holds prompts and references. Results with the same instances and prompts share it.
import * as Effect from "effect/Effect";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import { withoutBase64 } from "../../manifests/audit/instance.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { nodesOf } from "../../manifests/cited.ts";
import type { CitedNode, Manifest } from "../../manifests/manifest.ts";
import type { Instance, Prompt } from "../../stages/records.ts";
import { LETTERS } from "../../stages/task.ts";
import { chunksOf, dataScript, type LazyFiles, openOutput } from "./chunks.ts";
import { dataPath, type Question } from "./data.ts";

export interface QuestionSource {
  readonly part: string;
  readonly instances: CitedNode;
  readonly prompts: CitedNode;
}

export const questionSourceOf = (manifest: Manifest): QuestionSource | undefined => {
  const [instances, prompts] = [nodesOf(manifest, "instances").at(-1), nodesOf(manifest, "prompts")[0]];
  return (
    instances &&
    prompts && { part: shortId(digestOf(instances.output.digest + prompts.output.digest)), instances, prompts }
  );
};

const SHORT_CELL = 80;

const questionOf = ({ text, input, before = [], dialogue }: Prompt, instance: Instance | undefined): Question => {
  const { fields = {}, correct = null, also = [], options = [] } = instance ?? {};
  const answers = correct === null ? [] : [correct, ...also];
  const isShown = (cell: string): boolean =>
    cell.length > SHORT_CELL && (answers.includes(cell) || text.includes(cell));
  return {
    before: before.map(({ role, content }) => [role, content]),
    prompt: text,
    ...(dialogue && { simulated: Object.entries(dialogue.prompts) }),
    input,
    references: answers.map((answer) => {
      const letter = LETTERS[options.indexOf(answer)];
      return letter === undefined ? answer : `${letter}. ${answer}`;
    }),
    fields: Object.entries(fields).flatMap(([name, cell]) =>
      isShown(cell) ? [] : [[name, withoutBase64(cell)] as const],
    ),
  };
};

export const questionFiles = (
  manifest: Manifest,
  source: QuestionSource,
): Effect.Effect<LazyFiles, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound([source.instances.output, source.prompts.output]))) return new Map();
    const instances = yield* openOutput(manifest, source.instances, "instances");
    const prompts = yield* openOutput(manifest, source.prompts, "prompts");
    const { starts, files } = chunksOf(source.part, manifest.sample.instances, [instances, prompts], (from, to) => {
      const rows = instances.slice(from, to);
      return prompts.slice(from, to).map((prompt, index) => questionOf(prompt, rows[index]));
    });
    return new Map([[dataPath(source.part), (): string => dataScript({ starts })], ...files]);
  });
