// Finds the run that a user means by a name, or by a part of one.
import * as Either from "effect/Either";
import { type InputError, inputError } from "../base/errors.ts";
import { listed, quoted } from "../base/wording.ts";

interface Named {
  readonly name: string;
}

export const MAX_CANDIDATES = 20;

/** Lists what the user could have meant. Runs' names are long and hold commas, so each is in quotes. */
export const listedCandidates = (names: readonly string[]): string =>
  listed(
    names.map((name) => JSON.stringify(name)),
    MAX_CANDIDATES,
  );

/** The run with exactly that name or, if there is none, every run whose name contains the text. */
export const runsFitting = <Run extends Named>(typed: string, runs: readonly Run[]): Run[] => {
  const exact = runs.filter(({ name }) => name === typed);
  return exact.length > 0 || typed === "" ? exact : runs.filter(({ name }) => name.includes(typed));
};

/** The one run that the text fits. `where` says what holds the runs, such as `suite "paper"`. */
export const matchRun = <Run extends Named>(
  typed: string,
  runs: readonly Run[],
  where: string,
): Either.Either<Run, InputError> => {
  const fitting = runsFitting(typed, runs);
  const [run] = fitting;
  if (run !== undefined && fitting.length === 1) return Either.right(run);
  const candidates = listedCandidates((run ? fitting : runs).map(({ name }) => name));
  return Either.left(
    run
      ? inputError({}, `${quoted(typed)} fits several runs of ${where}: ${candidates}.`, "Give more of the name.")
      : inputError(
          {},
          `${quoted(typed)} fits no run of ${where}.`,
          runs.length > 0 ? `It has ${candidates}.` : 'It has none. "titer run" makes them.',
        ),
  );
};
