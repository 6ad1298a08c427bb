import { expect, test } from "vitest";
import { clinic, DIALOGUE, interview, messagesOf } from "../support/interview.ts";
import { countByModel } from "../support/stand-in.ts";
import { jury } from "../support/study.ts";

test("the two sides take turns, the last turn is dropped, and the closing answer is scored and replayed", async () => {
  const s = await interview({ metrics: [{ name: "exact_match" }, jury(["a"])] });
  const before = await s.status();
  expect(before.calls).toMatchObject({ needed: 2 * 4, needed_at_most: 2 * 42 });

  const result = await s.run();
  expect(result.scores).toMatchObject({
    exact_match: { mean: 0.5, n: 2 },
    num_turns: { mean: 4 },
    turn_limit_reached: { mean: 0 },
  });
  const calls = s.server.take();
  expect(countByModel(calls)).toEqual({ other: 6, m: 8, "judge-a": 2 });
  expect(result.calls.made).toBe(16);
  expect(calls.filter(({ raw }) => raw.includes("SECRET")).every(({ model }) => model === "other")).toBe(true);
  const last = (model: string) => calls.findLast((call) => call.model === model && call.raw.includes("Pain a"));
  expect(messagesOf(last("m"))).toEqual([
    "system: Diagnose.",
    "assistant: Hello?",
    "user: Pain a.2",
    "assistant: Question 3?",
    "user: Pain a.4",
    "assistant: Question 5?",
    "user: Pain a.6\n\nWhat is it?",
  ]);
  expect(messagesOf(last("other")).slice(0, 4)).toEqual([
    "system: You are ill. SECRET a",
    "user: Hello?",
    "assistant: Pain a.2",
    "user: Question 3?",
  ]);
  expect(last("other").body.max_tokens).toBe(50);
  expect(last("judge-a").prompt).toContain("patient: Pain a.6\n\nuser: What is it?\n\nassistant: flu");
  expect(JSON.stringify(s.manifest(result))).not.toMatch(/SECRET|Pain/);

  expect(await s.titer(["verify", result.manifest])).toMatchObject({ code: 0 });
  s.setBenchmark({ metrics: [jury(["b"])] });
  await s.run();
  expect(countByModel(s.server.take())).toEqual({ "judge-b": 2 });
});

test("an episode at its turn limit is scored and counted, and a higher limit pays only for the new turns", async () => {
  const s = await interview({ dialogue: { ...DIALOGUE, max_turns: 2 } });
  const short = await s.run();
  expect(short.scores).toMatchObject({ exact_match: { n: 2 }, turn_limit_reached: { mean: 1 } });
  expect(short.caveats.join()).toContain("The turn limit stopped 2 episodes");
  s.server.take();
  s.setBenchmark({ dialogue: DIALOGUE });
  expect((await s.status()).reasons.join()).toContain("a rule of the dialogue");
  await s.run();
  expect(countByModel(s.server.take())).toEqual({ other: 2, m: 4 });
});

test.each([
  ["has no reply", { status: 400, body: { error: { message: "no" } } }, {}],
  ["is filtered", { text: "", finish: "content_filter" }, { retryFailed: true }],
])("a patient that %s leaves the instance missing, and the episode resumes there", async (_, failure, flags) => {
  const s = await interview();
  s.server.behaviour = (call) =>
    call.raw.includes("SECRET b") && call.prompt === "Question 3?" ? failure : clinic(call);
  const result = await s.run();
  expect([result.status, result.scores.exact_match]).toMatchObject(["incomplete", { mean: 1, n: 1, missing: 1 }]);
  expect(await s.titer(["verify", result.manifest])).toMatchObject({ code: 0 });
  s.server.take();
  s.server.behaviour = clinic;
  const resumed = await s.run(flags);
  expect(resumed.scores.exact_match).toMatchObject({ mean: 0.5, n: 2 });
  expect(countByModel(s.server.take())).toEqual({ other: 2, m: 3 });
  expect(await s.titer(["verify", resumed.manifest])).toMatchObject({ code: 0 });
});

test("a marker sends a turn to another participant, and each hears only its own part", async () => {
  const others = { lab: { model: "local/judge-d", prompt: "Lab. {hidden}", answers: "TEST" } };
  const s = await interview({ dialogue: { patient: DIALOGUE.patient, others, max_turns: 3 } });
  s.server.behaviour = (call) => (call.model === "m" && call.body.messages.length === 2 ? "TEST blood" : clinic(call));
  const result = await s.run({ maxEvalInstances: 1 });
  expect(s.server.calls.map(({ model }) => model)).toEqual(["other", "m", "judge-d", "m", "other", "m"]);
  expect(messagesOf(s.server.calls[2]).slice(1)).toEqual(["user: TEST blood"]);
  expect(s.server.calls[4].raw).not.toContain("TEST");
  expect(s.manifest(result).simulated.map(({ speaker }) => speaker)).toEqual(["patient", "lab"]);
  expect(await s.titer(["verify", result.manifest])).toMatchObject({ code: 0 });
});

test("a script is answered one turn at a time, and its calls are known in advance", async () => {
  const s = await interview({ dialogue: { script_field: "turns" } });
  expect((await s.status()).calls).toEqual({ made: 0, reused: 0, failed: 0, needed: 3 });
  expect((await s.run()).scores.num_turns.mean).toBe(1.5);
  expect(messagesOf(s.server.calls.at(-1))).toEqual([
    "system: Diagnose.",
    "user: One",
    "assistant: Question 2?",
    "user: Two",
  ]);
});

test("an entry's patient wins over the project's, is in the run's name, and needs allow_private", async () => {
  const s = await interview({ dialogue: { ...DIALOGUE, patient: { prompt: "{hidden}" } } });
  await expect(s.status()).rejects.toThrow("no model plays the patient");
  s.write("titer.yaml", `${s.read("titer.yaml")}patient: local/other\n`);
  expect(s.manifest(await s.run()).simulated[0].name).toBe("local/other");
  const chosen = await s.run({ entries: ["bench.yaml:model=local/m,patient=local/judge-a"] });
  expect(chosen.name).toBe("cases:model=local/m,patient=local/judge-a");
  expect(s.manifest(chosen).simulated[0].name).toBe("local/judge-a");
  expect(await s.titer(["verify", chosen.manifest])).toMatchObject({ code: 0 });
  s.setBenchmark({ access: "private" });
  await expect(s.run({ entries: ["bench.yaml:model=baseline/lead"] })).rejects.toThrow(
    "local/other may not see private text",
  );
});

test.each([
  [{ max_turns: 3 }, "nobody talks to the model"],
  [{ ...DIALOGUE, script: ["Hi"] }, 'both "patient" and "script"'],
  [{ ...DIALOGUE, opens: undefined }, "who speaks this line"],
  [{ patient: { ...DIALOGUE.patient, prompt: "{hiden}" } }, 'Did you mean "hidden"?'],
  [{ script_field: "hidden" }, "is not a JSON list of the user's turns"],
])("a mistake in a dialogue is named before any call: %j", async (dialogue, words) => {
  const s = await interview({ dialogue });
  await expect(s.run()).rejects.toThrow(words);
  expect(s.server.calls).toEqual([]);
});
