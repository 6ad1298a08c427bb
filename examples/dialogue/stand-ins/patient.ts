// A stand-in for the model that plays the patient. It answers with the line of its case that fits the question.

type Asked = { prompt: string; messages: { role: string; content: string }[] };

export default ({ prompt, messages }: Asked): string => {
  const heading = /when|how long/i.test(prompt) ? "Onset" : /else|other/i.test(prompt) ? "Other symptoms" : "Complaint";
  const line = messages[0]?.content.split("\n").find((each) => each.startsWith(`${heading}: `));
  return line?.slice(heading.length + 2) ?? "I don't know.";
};
