// The methods' section on the prompts, and the appendix that shows them. The appendix follows the rules for text: it
// reads nothing of a result whose text is withheld.

import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { counted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { type AuditError, lineParser, visitLines } from "../../manifests/audit/outputs.ts";
import { recordedSpec } from "../../manifests/audit/recorded-spec.ts";
import { nodesOf, sourcesOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { Dialogue } from "../../stages/dialogue.ts";
import type { Prompt } from "../../stages/records.ts";
import type { Benchmark } from "../../stages/run-spec.ts";
import { definitionOf } from "../../stages/tools.ts";
import { benchmarkTitle } from "../leaderboard/columns.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { type Block, citing, type Prose, type Section } from "./document.ts";
import { listAll } from "./phrases.ts";
import { byColumn, type Run, type Runs, spelled, statements, valuesPhrase } from "./runs.ts";
import { HELM, MEDHELM } from "./works.ts";

const wordingPhrase = ({ manifest: { about, wording = [] } }: Run): Prose => {
  const stated = about?.prompt_source ?? "the benchmark's own template";
  const source = stated
    .replace(/, cited by file and line|\.$/, "")
    .replace("the file's own", "the benchmark's own")
    .replace(/^(An?|The) /, (article) => article.toLowerCase());
  const medHelm = wording.some(({ file }) => file.includes("medhelm")) ? MEDHELM : undefined;
  if (!source.startsWith("HELM ")) return citing`${source}${medHelm}`;
  return medHelm ? citing`the MedHELM suite${medHelm} of ${source}${HELM}` : citing`${source}${HELM}`;
};

const variantSentences = ({ columns, variant_tables = [] }: Leaderboard): string[] =>
  variant_tables.map(({ title, variants, pairs }) => {
    const rows = [...variants, ...pairs];
    const column = columns.find(({ id }) => id === rows[0]?.column);
    const names = new Set(rows.map(({ variant }) => variant).sort());
    return `On ${column ? benchmarkTitle(column) : title}, we compared ${spelled(names.size, "variant")} (${listAll(names)}) on the same instances.`;
  });

export const promptsSection = (runs: readonly Run[], board: Leaderboard): Section => {
  const paragraph = [
    citing`The wording of the prompts came from ${valuesPhrase(runs, wordingPhrase, "for")}.`,
    ...statements(runs, ({ examples }) =>
      examples
        ? `each prompt began with the same ${counted(examples.count, "solved example")} from the ${examples.split} split, drawn with seed ${examples.seed}`
        : "no solved examples were added to the prompts",
    ),
    ...statements(
      runs,
      ({ simulated }) =>
        simulated &&
        `the model held a dialogue with ${listAll(simulated.map(({ speaker }) => `a simulated ${speaker}`))}`,
    ),
    ...statements(
      runs,
      ({ scores, simulated, tools }) =>
        (scores.num_turns?.mean ?? 0) > 1 &&
        !simulated &&
        !tools &&
        "the model answered a fixed script, one turn at a time",
    ),
    ...statements(
      runs,
      ({ tools }) =>
        tools &&
        `the model could call ${listAll(tools.map(({ speaker }) => `the ${speaker}`))} through its API's tool calling, and was sent an error for any call with an unknown name or invalid arguments`,
    ),
    ...variantSentences(board),
    runs.some(({ text }) => text) &&
      `The appendix gives the prompts${runs.every(({ text }) => text) ? "" : " whose text may be shared"}.`,
  ];
  return { title: "Prompts", blocks: [{ paragraph }] };
};

const part = (label: string, text: string | null | undefined): Block[] =>
  text?.trim() ? [{ paragraph: [`${label}:`] }, { verbatim: text.replace(/\n+$/, "") }] : [];

const dialogueBlocks = ({
  templates: { prompts, firstLine, script, lastTurnNote, closing },
  rules,
}: Dialogue): Block[] => [
  ...Object.entries(prompts).flatMap(([speaker, { content }]) => part(`Prompt of the simulated ${speaker}`, content)),
  ...Object.entries(rules.messages).flatMap(([speaker, text]) => part(`Message to the ${speaker} at each turn`, text)),
  ...part("First line of the dialogue", firstLine?.content),
  ...script.flatMap(({ content }, index) => part(`Scripted turn ${index + 1}`, content)),
  ...part("Note before the last turn", lastTurnNote?.content),
  ...part("Closing question", closing?.content),
];

const templateBlocks = ({ before, instructions, template, cue, dialogue, tools, jury }: Benchmark): Block[] => [
  ...before.flatMap(({ role, content }) =>
    role === "system"
      ? part(
          "System prompt",
          dialogue?.templates.countingPrompt?.map((piece) => piece.content).join("{TURNS_TAKEN}") ?? content,
        )
      : part(`Earlier turn (${role})`, content),
  ),
  ...part("Instructions", instructions),
  ...part("Template, in which a name in braces stands for a field of the instance", template.text),
  ...part("Cue for the answer", cue),
  ...(dialogue ? dialogueBlocks(dialogue) : []),
  ...(tools?.offered ?? []).flatMap(({ speaker, model }) =>
    part(`Definition of the ${speaker}`, JSON.stringify(definitionOf(model), null, 2)),
  ),
  ...part("System prompt of the judges", jury?.yesNo?.systemPrompt),
  ...part("Template with which the judges pick out the answer", jury?.yesNo?.extractPrompt),
  // An annotator's prompts come from its code, and its "template" is only its name.
  ...(jury && !jury.annotator ? part("Template for the judges", jury.template.text) : []),
  ...(jury?.definitions ?? []).flatMap((definition, index) =>
    part(`Definition of ${jury?.rubric[index]?.criterion}`, definition),
  ),
];

/** An example may quote a whole clinical record, so it is cut to this many characters at each end. */
const EXAMPLE_END = 1000;

const abridged = (text: string): string => {
  const characters = [...text];
  const cut = characters.length - 2 * EXAMPLE_END;
  if (cut < EXAMPLE_END / 2) return text;
  return `${characters.slice(0, EXAMPLE_END).join("")}\n[${counted(cut, "character")} left out]\n${characters.slice(-EXAMPLE_END).join("")}`;
};

const firstPrompt = (manifest: Manifest): Effect.Effect<Prompt | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const [node] = nodesOf(manifest, "prompts");
    let first: Prompt | undefined;
    if (node && (yield* allSound([node.output])))
      yield* visitLines(manifest, node, (line, position) => {
        first ??= lineParser(manifest, node, "prompts")(line, position);
      });
    return first;
  });

const benchmarkOf = ({ manifest }: Run): Effect.Effect<Benchmark | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound(sourcesOf(manifest)))) return undefined;
    return Option.getOrUndefined(yield* Effect.option(recordedSpec(manifest)))?.benchmark;
  });

const columnBlocks = (own: Runs): Effect.Effect<Block[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const shown = own.find(({ text }) => text);
    const [benchmark, example] = shown ? [yield* benchmarkOf(shown), yield* firstPrompt(shown.manifest)] : [];
    const blocks = [
      ...(benchmark ? templateBlocks(benchmark) : []),
      ...part("The first prompt, as it was sent", example && abridged(example.text)),
    ];
    const digests = listAll(
      own.flatMap(({ manifest }) => nodesOf(manifest, "prompts").map(({ output }) => shortId(output.digest))),
    );
    const absence =
      blocks.length === 0 &&
      (shown ? "The text of these prompts is not available." : "The text of these prompts is not shared here.");
    return [
      { subheading: own[0].column.title },
      { paragraph: [absence, digests && `The set of prompts has the SHA-256 digest ${digests}.`] },
      ...blocks,
    ];
  });

export const promptAppendix = (runs: readonly Run[]): Effect.Effect<Section, AuditError, Blobs> =>
  Effect.map(Effect.forEach(byColumn(runs), columnBlocks), (blocks) => ({
    title: "Appendix: prompts",
    blocks: blocks.flat(),
  }));
