// A judge that needs no model: an answer is grounded if it is quoted from the passages. It reads the prompt that
// policies/judge.txt makes, which a language model could be given in its place.
export default ({ prompt }: { prompt: string }): string => {
  const between = (tag: string): string => new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(prompt)?.[1]?.trim() ?? "";
  const isQuoted = between("passages").includes(between("answer"));
  const explanation = isQuoted ? "The passages hold the answer word for word." : "The passages do not hold the answer.";
  return JSON.stringify({ groundedness: { score: isQuoted ? 5 : 1, explanation } });
};
