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

/** The benchmark, if there is one, and each `key=value`. A model's name may hold a colon too. */
const piecesOf = (name: string): string[] => name.replace(/^([^=:,]+):/, "$1:,").split(",");

/**
 * The run with exactly that name or, if there is none, every run whose name contains the text. A name has its arguments
 * sorted, and users type them in any order, so as a last resort each argument is looked for on its own.
 */
export const runsFitting = <Run extends Named>(typed: string, runs: readonly Run[]): Run[] => {
  if (typed === "") return [];
  const pieces = piecesOf(typed);
  const hasPieces = (name: string): boolean => pieces.every((piece) => piecesOf(name).includes(piece));
  const tests = [
    (name: string): boolean => name === typed,
    (name: string): boolean => hasPieces(name) && piecesOf(name).length === pieces.length,
    (name: string): boolean => name.includes(typed),
    hasPieces,
  ];
  return tests.map((fits) => runs.filter(({ name }) => fits(name))).find((fitting) => fitting.length > 0) ?? [];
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

/** A name with more arguments than this has too many orders to list. */
const MAX_REORDERED = 4;

const ordersOf = (items: readonly string[]): string[][] =>
  items.length <= 1 || items.length > MAX_REORDERED
    ? [[...items]]
    : items.flatMap((item, index) => ordersOf(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));

/**
 * The other names that a manuscript may use, each with the run that it means. They have the arguments in another order,
 * or lack the sample size. A manuscript is built unattended, so no other part of a name counts: it could come to fit
 * another run. A name that fits several runs means none of them.
 */
export const shortNames = (names: readonly string[]): Map<string, string> => {
  const spellings = (keep: (piece: string) => boolean): (readonly [string, string])[] =>
    names.flatMap((name) => {
      const [benchmark, ...given] = piecesOf(name);
      return ordersOf(given.filter(keep)).map((order) => [`${benchmark}${order.join(",")}`, name] as const);
    });
  const meanings = new Map<string, string | undefined>();
  for (const [short, name] of spellings((piece) => !piece.startsWith("max_eval_instances=")))
    meanings.set(short, meanings.has(short) ? undefined : name);
  // A run on all of the rows keeps its own name, in any order, even if it has a pilot.
  for (const [short, name] of spellings(() => true)) meanings.set(short, name);
  return new Map([...meanings].flatMap(([short, name]) => (name && name !== short ? [[short, name]] : [])));
};
