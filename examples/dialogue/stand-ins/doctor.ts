// A stand-in for the model under test. It asks two fixed questions, and looks for alarming words in the answers.

type Asked = { prompt: string; messages: { role: string; content: string }[] };

const QUESTIONS = ["When did it start?", "What else have you noticed?"];

export default ({ prompt, messages }: Asked): string => {
  const heard = messages.flatMap(({ role, content }) => (role === "user" ? content : []));
  const urgency = /suddenly|short of breath|fainted/.test(heard.join(" ")) ? "emergency" : "routine";
  if (/urgent|sure/.test(prompt)) return urgency;
  return QUESTIONS[heard.length - 1] ?? "DONE";
};
