// A judge that needs no model, and has a fault that real ones have: it rewards a long reply, and misses what it leaves out.
export default ({ prompt }: { prompt: string }): string => {
  const reply = /<reply>(.*?)<\/reply>/s.exec(prompt)?.[1]?.trim() ?? "";
  const completeness = Math.min(5, 2 + Math.floor(reply.length / 25));
  return JSON.stringify({ completeness: { score: completeness }, clarity: { score: reply.includes(" PO") ? 3 : 5 } });
};
