// A stand-in for the model under test. It picks a query by the question's words, and answers from the tools' results.

type Asked = { prompt: string; messages: { role: string; content: string | null }[] };
type Reply = string | { tool_calls: { name: string; arguments: object }[] };

const queryFor = (question: string): string => {
  const id = /patient (\d+)/.exec(question)?.[1];
  if (question.includes("allergy")) return `SELECT allergy FROM patients WHERE id = ${id}`;
  if (question.includes("potassium")) return `SELECT value FROM labs WHERE patient_id = ${id} ORDER BY taken DESC`;
  if (question.includes("mass")) return `SELECT weight_kg, height_cm FROM patients WHERE id = ${id}`;
  return "SELECT count(*) FROM medications WHERE drug = 'metformin'";
};

export default ({ prompt, messages }: Asked): Reply => {
  const [table, index] = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  if (!table) return { tool_calls: [{ name: "query_records", arguments: { query: queryFor(prompt) } }] };
  const [first, second] = JSON.parse(table).rows[0];
  if (!prompt.includes("mass")) return String(first);
  return index ?? { tool_calls: [{ name: "body_mass_index", arguments: { weight_kg: first, height_cm: second } }] };
};
