import { expect, test } from "vitest";
import { runInProcess } from "../support/in-process.ts";
import { countByModel, verdict } from "../support/stand-in.ts";
import { csv, jury, type Study, study } from "../support/study.ts";

const caseIn = (prompt: string) => Number(/case (\d+)/.exec(prompt)?.[1]);
const right = ({ prompt }) => (caseIn(prompt) % 2 === 0 ? "yes" : "no");
const withFingerprint = (system_fingerprint: string) => ({
  body: { model: "m", system_fingerprint, choices: [{ finish_reason: "stop", message: { content: "yes" } }] },
});

const recorded = async (options = {}) => {
  const s = await study({ rows: 20, behaviour: right, ...options });
  await s.run();
  s.server.take();
  return s;
};

const drift = async (s: Study, ...args: string[]) => {
  const { code, stdout, stderr } = await runInProcess(["drift", "--json", ...args], s.root, {});
  const report = JSON.parse(stdout);
  return { code, stderr, ...report, run: report.runs?.[0] };
};

test("each check asks afresh, finds a fall, and leaves the result as it was", async () => {
  const s = await recorded();
  const files = () => [s.read("results/default/log.jsonl"), s.read("titer.lock")];
  const before = files();
  expect(await drift(s, "-m", "8")).toMatchObject({ code: 0, ok: true, run: { status: "same", compared: 8 } });
  expect(s.server.take()).toHaveLength(8);

  s.server.behaviour = () => "yes";
  const score = { metric: "exact_match", recorded: 1, fresh: 0.5, lower: 10, higher: 0 };
  expect(await drift(s, "local/m")).toMatchObject({ code: 1, ok: false, run: { status: "changed", score } });
  expect(s.server.take()).toHaveLength(20);
  expect(await s.run()).toMatchObject({ scores: { exact_match: { mean: 1 } }, calls: { made: 0 } });
  expect(files()).toEqual(before);

  // Once the user has measured again, that result is the one to compare with.
  await s.run({ disableCache: true });
  expect(await drift(s)).toMatchObject({ code: 0, run: { score: { recorded: 0.5 } } });
});

test("new answers with the same score are a change, unless the model goes back to the old ones", async () => {
  const s = await recorded({ behaviour: () => "yes" });
  s.server.behaviour = ({ repeat }) => (repeat === 1 ? "no" : "yes");
  expect((await drift(s)).run).toMatchObject({ status: "same", answers: { differing: 20, like_recorded: 20 } });
  s.server.behaviour = () => "no";
  expect((await drift(s)).run).toMatchObject({ status: "changed", answers: { like_fresh: 20 }, score: { p: 1 } });
});

test("a new served name or a clean switch of fingerprint is a change, and rotation is not", async () => {
  const s = await recorded({ behaviour: () => withFingerprint("fp_a") });
  s.server.behaviour = ({ prompt }) => withFingerprint(`fp_${caseIn(prompt) % 3}`);
  const rotating = await drift(s);
  expect([rotating.code, rotating.run.caveats[0]]).toEqual([0, expect.stringContaining("fp_2")]);
  s.server.behaviour = () => withFingerprint("fp_b");
  expect((await drift(s)).run.reasons).toEqual([expect.stringMatching(/fp_b.*fp_a/)]);
  s.server.behaviour = () => ({ text: "yes", served: "m-2" });
  expect((await drift(s)).run.reasons).toEqual(['local/m is served as "m-2". Its recorded replies have "m".']);
});

test("a check that is stopped, fails or has nothing to compare with never passes", async () => {
  const s = await recorded({ model: { price: { input: 1000, output: 0 } } });
  const stopped = await drift(s, "--max-cost", "0.25");
  expect(stopped).toMatchObject({ code: 1, run: { status: "unchecked" } });
  expect(stopped.run.usage[0].spent).toBeLessThanOrEqual(0.25);

  s.server.behaviour = (call) => (caseIn(call.prompt) === 3 ? { status: 400, body: "no" } : right(call));
  expect(await drift(s)).toMatchObject({ code: 1, run: { status: "unchecked" } });

  s.server.take();
  s.write("prompt.txt", "Edited. {question}");
  expect(await drift(s)).toMatchObject({ code: 1, run: { status: "unchecked", sampled: 0 } });
  expect(await drift(s, "nothing")).toMatchObject({ code: 2, error: { message: expect.stringContaining("cases:") } });
  s.setBenchmark({ access: "private" });
  expect((await drift(s)).error.message).toContain("may not see private text");
  expect(s.server.take()).toEqual([]);
});

test("a jury's cost is given first, and its own change is found", async () => {
  const judging = (score) => (call) => (call.model === "m" ? "yes" : verdict(score));
  const s = await recorded({ rows: 8, behaviour: judging(4), benchmark: { metrics: [jury(["a"])] } });
  s.server.behaviour = judging(2);
  const { run, stderr } = await drift(s);
  expect(stderr).toMatch(/^This check makes these calls:[\s\S]*local\/judge-a +8 /);
  expect(countByModel(s.server.take())).toEqual({ m: 8, "judge-a": 8 });
  expect(run).toMatchObject({ status: "changed", answers: { differing: 0 }, score: { recorded: 4, fresh: 2 } });
});

test("rows with one prompt count once, so one sampled answer is no alarm", async () => {
  const rows = [["question", "correct_answer"], ...Array.from({ length: 12 }, () => ["Is case 0 urgent?", "yes"])];
  const s = await recorded({ files: { "data.csv": csv(rows) } });
  s.server.behaviour = () => "no";
  expect((await drift(s)).run).toMatchObject({ status: "same", sampled: 1, caveats: [expect.stringMatching(/fewer/)] });
});
