// The stand-in server's replies. Each follows from its row's number, so the right score is known beforehand.

const ANSWERS = ["yes", "no", "maybe"];

export const answerTo = (row: number): string => ANSWERS[row % ANSWERS.length] ?? "";

export const JUDGES_SCORE = 4;

export const verdictOf = (score: number): string => JSON.stringify({ accuracy: { score, explanation: "As given." } });
