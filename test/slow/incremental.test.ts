// After any sequence of edits, kills and losses, an incremental run equals a clean run over the same ledger,
// and no recorded request is sent again.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { verdict } from "../support/stand-in.ts";
import { cases, csv, JUDGE_PROMPT, jury, type Study, study } from "../support/study.ts";

const IN_FLIGHT = 2;

/** Never the same twice, so a request that is sent again shows in the scores. A quarter of verdicts are invalid. */
const fickle = ({ raw, repeat, model }) => {
  const [dice] = createHash("sha256").update(`${repeat}${raw}`).digest();
  if (model.startsWith("judge")) return dice % 4 === 0 ? "Prose." : verdict(1 + (dice % 5), 3);
  return ["yes", "no", "yes indeed", "", "no."][dice % 5];
};

const small = fc.nat(50);
const step = fc.oneof(
  fc.record({ edit: fc.constantFrom("insert", "delete", "question", "answer", "prompt", "judge prompt"), at: small }),
  fc.record({
    edit: fc.constant("benchmark"),
    temperature: fc.constantFrom(0, 1),
    judges: fc.subarray(["a", "b", "c"]),
    top: fc.constantFrom(4, 5),
  }),
  fc.record({
    edit: fc.constant("flags"),
    flags: fc.record(
      {
        maxEvalInstances: fc.integer({ min: 2, max: 7 }),
        sample: fc.constantFrom("helm", "stable"),
        trials: fc.constantFrom(1, 2),
        metrics: fc.constant(["rouge_1"]),
        retryFailed: fc.boolean(),
      },
      { requiredKeys: [], noNullPrototype: true },
    ),
  }),
);
const accident = fc.record({
  kind: fc.constantFrom("none", "kill", "outage", "gc", "bit rot", "lost index"),
  at: small,
});

const applyEdit = (s: Study, rows: string[][], { edit, at, temperature, judges, top }) => {
  const row = 1 + (at % (rows.length - 1));
  if (edit === "insert") rows.splice(row, 0, [`Is case ${at} urgent?`, "no"]);
  if (edit === "delete" && rows.length > 3) rows.splice(row, 1);
  if (edit === "question") rows[row][0] = `Is case ${at} mild?`;
  if (edit === "answer") rows[row][1] = rows[row][1] === "no" ? "yes" : "no";
  if (edit === "prompt") s.write("prompt.txt", `Version ${at % 3}. {question}`);
  if (edit === "judge prompt") s.write("judge.txt", `Version ${at % 3}. ${JUDGE_PROMPT}`);
  if (edit === "benchmark") {
    s.setBenchmark({
      temperature,
      metrics: [{ name: "exact_match" }, ...(judges.length > 0 ? [jury(judges, { quorum: 1, scale: [1, top] })] : [])],
    });
  }
  s.write("data.csv", csv(rows));
};

/** Gives the number of calls that went unanswered or may have. */
const suffer = async (s: Study, { kind, at }, flags) => {
  const blobs = existsSync(s.path(".titer/blobs"))
    ? s.filesUnder(".titer/blobs").filter((_, index) => (index + at) % 3 === 0)
    : [];
  if (kind === "gc") for (const name of blobs) s.remove(name);
  if (kind === "bit rot") for (const name of blobs) s.write(name, readFileSync(s.path(name)).fill("#", 7, 8));
  if (kind === "lost index") for (const suffix of ["", "-wal", "-shm"]) s.remove(`.titer/index.sqlite${suffix}`);
  let unanswered = 0;
  const doomed = s.server.calls.length + 1 + (at % 8);
  if (kind === "outage") {
    s.server.behaviour = (call) =>
      s.server.calls.length >= doomed && ++unanswered ? { status: 400, body: "" } : fickle(call);
    await s.run(flags);
  }
  if (kind === "kill") {
    const running = s.spawnTiter(["run", "-n", `${IN_FLIGHT}`]);
    s.server.behaviour = (call) => {
      if (s.server.calls.length === doomed) running.child.kill("SIGKILL");
      return fickle(call);
    };
    if ((await running).code === null) unanswered = IN_FLIGHT;
  }
  s.server.behaviour = fickle;
  return unanswered;
};

const recordedKeys = (s: Study) =>
  s.filesUnder(".titer/ledger").flatMap((name) => s.read(name).match(/(?<="key":")[^"]+/g) ?? []);

test("an incremental run equals a clean one", { timeout: 600_000 }, async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(step, accident), { minLength: 4, maxLength: 8 }), async (history) => {
      const s = await study({
        behaviour: fickle,
        benchmark: { metrics: [{ name: "exact_match" }, jury(["a", "b"], { quorum: 1 })] },
      });
      const rows = cases(6);
      let flags = {};
      let unanswered = 0;
      for (const [change, mishap] of history) {
        applyEdit(s, rows, change);
        flags = change.flags ?? flags;
        unanswered += await suffer(s, mishap, flags);
        const incremental = await s.run(flags);

        s.remove("clean");
        s.remove("results/clean");
        for (const kept of ["ledger", "store.json"])
          cpSync(s.path(`.titer/${kept}`), s.path(`clean/${kept}`), { recursive: true });
        const clean = await s.run({
          ...flags,
          retryFailed: false,
          offline: true,
          suite: "clean",
          env: { TITER_STORE: "clean" },
        });
        expect(Object.values(clean.stages)).not.toContain("cached");
        // A manifest's id covers its bytes, and those hold the digest of every stage's output.
        expect(s.manifest(incremental)).toEqual(s.manifest(clean, "clean"));
        expect(incremental.manifest).toBe(clean.manifest);

        const keys = recordedKeys(s);
        expect(new Set(keys).size).toBe(keys.length);
        expect(s.server.calls.length - keys.length).toBeLessThanOrEqual(unanswered);
      }
      await s.server.stop();
    }),
    { numRuns: Number(process.env.TITER_TEST_HISTORIES ?? 12) },
  );
});
