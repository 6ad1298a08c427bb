// `titer onboard`: drafts a benchmark file from the rows of a data source, and checks the draft.

import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { ACCESS_LEVELS, type Access, isPrivate } from "../../base/access.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { portableName } from "../../base/escaping.ts";
import { unmarked, withoutData } from "../../base/marked-text.ts";
import { readTextFile } from "../../base/text-file.ts";
import { userFile, within } from "../../base/user-file.ts";
import { withholding } from "../../base/withheld.ts";
import { counted } from "../../base/wording.ts";
import { withStore } from "../../cache/store.ts";
import { newWalk } from "../../pipeline/engine.ts";
import { loadBenchmark } from "../../project/benchmarks.ts";
import { findModel, type Project } from "../../project/project.ts";
import { sourcesFor } from "../../project/sources.ts";
import type { Job } from "../in-project.ts";
import type { CheckReport } from "./check.ts";
import { checkBenchmark } from "./check.ts";
import { draftOf, judgeTemplate, templateFile } from "./draft.ts";
import { draftText } from "./draft-text.ts";
import { looksLikeModelOutput, snakeCase } from "./field-names.ts";
import type { ShownField } from "./fields.ts";
import { fieldLines, shownFields } from "./fields.ts";
import { askChoice, interview, namesIn, proposalError, type Terminal } from "./interview.ts";
import { checkNoneExist, writeNewFile } from "./new-files.ts";
import { type Choices, type Proposal, propose, withTemplate } from "./propose.ts";
import { portablePath, resolveSource } from "./source.ts";
import { pickSplit, type SplitOptions, splitsOf } from "./splits.ts";

export interface OnboardReport {
  /** Whether the file that was written passes `check`. */
  readonly ok: boolean;
  readonly name: string;
  readonly source: string;
  readonly rows: number;
  readonly fields: readonly ShownField[];
  readonly task: string | null;
  readonly split: string | null;
  readonly standard_format: boolean;
  readonly written: readonly string[];
  readonly trouble: readonly string[];
  /** Entries for `models` in titer.yaml, one for each column that seems to hold a model's outputs. */
  readonly column_models: Readonly<Record<string, { readonly api: "column"; readonly column: string }>>;
  /** Null if the data can't be loaded as drafted. */
  readonly check: CheckReport | null;
}

const BENCHMARK_FILE = "benchmark.yaml";

export interface OnboardFlags extends Omit<Choices, "input" | "options">, Omit<SplitOptions, "expected"> {
  readonly input?: readonly string[];
  readonly options?: readonly string[];
  readonly name?: string;
  readonly output?: string;
  readonly config?: string;
  readonly split?: string;
  readonly access?: Access;
  readonly instructions?: string;
  readonly promptFile?: string;
  readonly promptSource?: string;
  readonly judge?: readonly string[];
  readonly dimension?: readonly string[];
  readonly mediaSource?: string;
}

const UNSET = "unset";

const columnModels = (unused: readonly string[]): OnboardReport["column_models"] =>
  Object.fromEntries(
    unused.filter(looksLikeModelOutput).map((column) => [`column/${snakeCase(column)}`, { api: "column", column }]),
  );

/** Asks for the settings that cannot be guessed from the data, unless a flag already gives them. */
const askRemainingSettings = (
  terminal: Terminal,
  flags: OnboardFlags,
  { task }: Proposal,
  name: string,
): Effect.Effect<OnboardFlags, InputError> =>
  Effect.gen(function* () {
    const promptFile =
      flags.promptFile ??
      (yield* terminal.ask("A file with the prompt's exact wording, or nothing for the standard format", ""));
    const promptSource = flags.promptSource ?? (promptFile && (yield* terminal.ask("Where that wording is from", "")));
    const judge =
      flags.judge ?? (task === "open_ended" ? namesIn(yield* terminal.ask("Models to judge the replies", ""), []) : []);
    const access =
      flags.access ?? (yield* askChoice(terminal, "Who may see its text", [...ACCESS_LEVELS, UNSET], UNSET));
    return {
      ...flags,
      ...(promptFile && { promptFile }),
      ...(promptSource && { promptSource }),
      ...(access !== UNSET && { access }),
      judge,
      name: flags.name ?? (yield* terminal.ask("Its name", name)),
    };
  });

export const onboard = (
  project: Project,
  typed: string,
  given: OnboardFlags,
  terminal: Terminal | undefined,
): Job<OnboardReport> =>
  withStore(
    project.store,
    Effect.gen(function* () {
      const { cwd, root } = project;
      const origin = yield* resolveSource(typed, given, project);
      const named = [given.answer ?? [], given.input ?? [], given.options ?? []].flat();
      const splits = yield* splitsOf(origin, {
        ...given,
        expected: named.length > 0 ? named.flatMap((each) => namesIn(each, [])) : undefined,
      });
      const choicesFor = (columns: readonly string[]): Choices => ({
        task: given.task,
        answerAs: given.answerAs,
        answer: given.answer === undefined ? undefined : (namesIn(given.answer, columns)[0] ?? ""),
        input: given.input?.flatMap((each) => namesIn(each, columns)),
        options: given.options?.flatMap((each) => namesIn(each, columns)),
      });
      const picked = yield* pickSplit(splits, given.split, choicesFor([]));
      const split =
        terminal && given.split === undefined && splits.names.length > 1
          ? yield* askChoice(terminal, "The split to score", splits.names, picked.split ?? "")
          : picked.split;
      const preview = yield* splits.preview(split);
      const source = origin.sourceOf(split).shown;
      if (preview.rows.length === 0)
        return yield* inputError(
          { file: source },
          "it has no rows, so nothing was written.",
          "Check that this is the data.",
        );

      terminal?.tell(
        fieldLines(shownFields(yield* propose(preview, choicesFor(preview.columns)), preview, new Map())).join("\n"),
      );
      const choices = terminal
        ? yield* interview(terminal, preview, choicesFor(preview.columns))
        : choicesFor(preview.columns);
      const proposed = yield* propose(preview, choices);
      const flags = terminal ? yield* askRemainingSettings(terminal, given, proposed, origin.name) : given;
      const { name = origin.name, judge: judges = [], dimension: dimensions = [], promptFile, promptSource } = flags;
      const prompt =
        promptFile === undefined ? undefined : yield* readTextFile(userFile(resolve(cwd, promptFile), cwd));
      const proposal = prompt ? withTemplate(proposed, prompt.text, preview.columns) : proposed;
      const problem = proposalError(proposal, source, { judges: judges.length > 0, prompt: promptFile !== undefined });
      if (problem) return yield* problem;
      if (promptFile !== undefined && promptSource === undefined)
        return yield* inputError(
          { file: promptFile },
          "a prompt's wording needs its source.",
          'Cite it with --prompt-source, or say "our own".',
        );
      if (promptFile === undefined && promptSource !== undefined)
        return yield* inputError(
          { file: "--prompt-source" },
          "Titer never writes a prompt in a paper's name.",
          "Give the exact wording with --prompt-file.",
        );
      if (proposal.task !== "open_ended" && judges.length + dimensions.length > 0)
        return yield* inputError(
          { file: "--judge" },
          `a jury doesn't score ${proposal.task}.`,
          "Add --task open_ended.",
        );
      yield* Effect.forEach(judges, (judge) => findModel(project, judge, { file: "--judge" }));

      const folder = userFile(
        flags.output === undefined ? join(root, "benchmarks", portableName(name)) : resolve(cwd, flags.output),
        cwd,
      );
      const mediaSource = flags.mediaSource && portablePath(resolve(cwd, flags.mediaSource), folder.path, project);
      const settings = { ...flags, name, judges, dimensions, mediaSource, hasPrompt: prompt !== undefined };
      const draft = draftOf({ entry: origin.entryFrom(folder.path), splits, split, preview, proposal }, settings);
      const templates = Object.entries({
        ...(prompt && { [templateFile(name, "prompt")]: prompt.bytes }),
        ...(proposal.task === "open_ended" && { [templateFile(name, "judge")]: judgeTemplate(proposal.labelled > 0) }),
      });
      yield* checkNoneExist(
        folder,
        [BENCHMARK_FILE, ...templates.map(([file]) => file)],
        "Choose another --name or --output.",
      );
      const written = yield* Effect.forEach(templates, ([file, content]) => writeNewFile(folder, file, content));

      const about = { source: `${source}, ${counted(preview.rows.length, "row")}`, columns: preview.columns };
      const unchecked = draftText(draft, settings, { ...about, trouble: [] });
      const checked = yield* loadBenchmark(
        project,
        { ...within(folder, BENCHMARK_FILE), text: unchecked, bytes: Buffer.from(unchecked) },
        {},
      ).pipe(
        Effect.flatMap((benchmark) => checkBenchmark(benchmark, 1)),
        Effect.map(Either.right),
        // The draft's line numbers are left out, because they change when this error is added to its header.
        Effect.catchTag("InputError", (error) =>
          Effect.succeed(
            Either.left(error.place.file?.endsWith(BENCHMARK_FILE) ? `${error.problem} ${error.fix}` : error.message),
          ),
        ),
      );
      const findings = Either.match(checked, {
        onLeft: (error) => [error],
        onRight: ({ errors, warnings }) => [...errors, ...warnings],
      });
      const trouble = [...(split === picked.split ? picked.trouble : []), ...draft.trouble, ...findings].map(
        isPrivate(flags.access ?? null) ? withoutData : unmarked,
      );
      const file = yield* writeNewFile(folder, BENCHMARK_FILE, draftText(draft, settings, { ...about, trouble }));
      return {
        ok: Either.isRight(checked) && checked.right.ok,
        name,
        source,
        rows: preview.rows.length,
        fields: shownFields(proposal, preview, draft.uses),
        task: proposal.task ?? null,
        split: split ?? null,
        standard_format: prompt === undefined,
        written: [file, ...written].map(({ shown }) => shown),
        trouble,
        column_models: columnModels(preview.columns.filter((column) => !draft.uses.has(column))),
        check: Either.getOrNull(checked),
      };
    }).pipe(
      Effect.provide([sourcesFor(project, { offline: false }), newWalk(true)]),
      Effect.mapError(withholding(given.access ?? null)),
    ),
  );
