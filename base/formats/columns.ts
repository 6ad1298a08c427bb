// Finds columns by name, allowing for the different ways in which people type a name.
export const CORRECT_ANSWER = "correct_answer";
export const INCORRECT_ANSWERS = "incorrect_answers";
/** HELM's id for an instance. It is usually the row's position, so it is no part of the row's content. */
export const HELM_ID = "helm_id";

/** "Correct Answer", "correct-answer" and "CorrectAnswer" are all `correct_answer`. */
const looseName = (name: string): string =>
  name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

/** The column of exactly that name, or else the only one that differs from it in case or spacing. */
export const findColumn = (name: string, columns: readonly string[]): string | undefined => {
  if (columns.includes(name)) return name;
  const alike = columns.filter((column) => looseName(column) === looseName(name));
  return alike.length === 1 ? alike[0] : undefined;
};

/** How many of the names are found among the columns. */
export const countNamed = (names: readonly string[], columns: readonly string[]): number =>
  names.filter((name) => findColumn(name, columns) !== undefined).length;

const ANSWER_COLUMNS = [CORRECT_ANSWER, INCORRECT_ANSWERS].map(looseName);

/**
 * The cells that make up a row's question. They stay the same if the user corrects the answers, or renames or reorders
 * the columns.
 */
export const questionCells = (fields: Readonly<Record<string, string>>, answers: readonly string[] = []): string[] =>
  Object.entries(fields)
    .filter(([column, cell]) => cell !== "" && !answers.includes(column) && !ANSWER_COLUMNS.includes(looseName(column)))
    .map(([, cell]) => cell)
    .sort();
