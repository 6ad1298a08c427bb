import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { standIn } from "../support/stand-in.ts";
import { csv, study } from "../support/study.ts";

const slowly = (millis: number) => async () => {
  await sleep(millis);
  return "yes";
};

test("the calls in flight reach -n and never pass it, over all models", async () => {
  let release = () => {};
  const gate = new Promise<void>((open) => {
    release = open;
  });
  const s = await study({ rows: 20 });
  s.server.behaviour = async () => {
    if (s.server.calls.length === 5) setTimeout(release, 100);
    await gate;
    return "yes";
  };
  await s.report({ numThreads: 5, entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  expect([s.server.mostInFlight, s.server.calls.length]).toEqual([5, 40]);
});

test("equal prompts in flight share one call", async () => {
  const rows = [["question", "correct_answer"], ...Array(8).fill(["Same?", "yes"])];
  const s = await study({ behaviour: slowly(30), files: { "data.csv": csv(rows) } });
  expect(await s.run()).toMatchObject({ instances: 8, calls: { made: 1, reused: 7 } });
  expect(s.server.calls).toHaveLength(1);
});

test("two identical runs at once give one manifest and one log line, and no call is doubled", async () => {
  const s = await study({ rows: 60, behaviour: slowly(40) });
  const results = await Promise.all([s.titer(["run", "--json"]), s.titer(["run", "--json"])]);
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(new Set(results.map(({ stdout }) => JSON.parse(stdout).runs[0].manifest)).size).toBe(1);
  expect([s.server.calls.length, s.logLines().length]).toEqual([60, 1]);
});

test("after kill -9, only the calls that were in flight are repeated", async () => {
  const s = await study({ rows: 100 });
  const running = s.spawnTiter(["run", "-n", "4"]);
  s.server.behaviour = () => {
    if (s.server.calls.length === 40) running.child.kill("SIGKILL");
    return "yes";
  };
  expect((await running).code).toBeNull();
  expect((await s.run()).scores.exact_match).toMatchObject({ n: 100, mean: 0.5 });
  expect(s.server.calls.length).toBeLessThanOrEqual(104);
});

describe("a failed call", () => {
  test.each([
    ["a 429", { status: 429, headers: { "retry-after": "0" }, body: {} }],
    ["a 500", { status: 500, body: "oops" }],
    ["a 200 that isn't JSON", { body: "<html>" }],
    ["a reply cut off mid-body", { text: "no", cut: true }],
  ])("is tried again after %s, and is not recorded", async (_, failure) => {
    const s = await study({ behaviour: ({ repeat }) => (repeat === 0 ? failure : "yes") });
    expect(await s.run()).toMatchObject({
      status: "complete",
      scores: { exact_match: { mean: 0.5 } },
      calls: { made: 6 },
    });
    expect(s.read(s.filesUnder(".titer/ledger")[0]).trim().split("\n")).toHaveLength(1 + 6);
  });

  test("holds every call back for as long as Retry-After says", async () => {
    const times: number[] = [];
    const s = await study({
      behaviour: () =>
        times.push(Date.now()) === 1 ? { status: 429, headers: { "retry-after": "1" }, body: {} } : "yes",
    });
    await s.run({ numThreads: 1 });
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test("leaves the rest scored and the run incomplete, and is all that the rerun sends", async () => {
    const s = await study({
      behaviour: ({ prompt }) => (prompt.includes("case 1 ") ? { status: 500, body: "" } : "yes"),
    });
    const first = await s.run();
    expect(first).toMatchObject({
      status: "incomplete",
      scores: { exact_match: { mean: 0.6, n: 5, missing: 1 } },
      calls: { made: 5, failed: 1 },
    });
    expect(s.manifest(first).status).toBe("incomplete");
    expect(await s.status()).toMatchObject({ reasons: ["local/m has 1 call still to make"], calls: { needed: 1 } });

    s.server.take();
    s.server.behaviour = () => "yes";
    expect(await s.run()).toMatchObject({ status: "complete", calls: { made: 1, reused: 5 } });
    expect(s.server.take().map(({ prompt }) => prompt)).toEqual(["Answer briefly. Is case 1 urgent?\n"]);
  });

  test("ends all calls to a server that stays down", async () => {
    const s = await study({ rows: 300, behaviour: () => ({ status: 503, body: "" }) });
    const { runs, warnings } = await s.report();
    expect(runs[0].scores.exact_match).toEqual({ mean: null, n: 0, missing: 300, ci95: null });
    expect(new Set(s.server.calls.map(({ prompt }) => prompt)).size).toBeLessThan(60);
    expect(warnings.at(-1)).toContain("No more calls go to it");
  });

  test("is not followed to another host", async () => {
    const elsewhere = await standIn();
    const s = await study({
      behaviour: () => ({ status: 307, headers: { location: `${elsewhere.url}/chat/completions` }, body: "" }),
    });
    expect((await s.run()).status).toBe("incomplete");
    expect(elsewhere.calls).toEqual([]);
  });
});

test("refused, filtered and truncated replies are recorded, counted and scored", async () => {
  const answers = [
    { body: { choices: [{ finish_reason: "stop", message: { content: null, refusal: "No." } }] } },
    { status: 400, body: { error: { code: "content_filter" } } },
    { text: "yes", finish: "length" },
    "no",
  ];
  const s = await study({ rows: 4, behaviour: ({ prompt }) => answers[Number(/\d/.exec(prompt))] });
  expect(await s.run()).toMatchObject({
    status: "complete",
    scores: { exact_match: { mean: 0.5, n: 4, missing: 0 } },
    outcomes: { answered: 1, refused: 1, filtered: 1, truncated: 1 },
  });
  s.remove(".titer/index.sqlite");
  expect((await s.titer(["run"])).stdout).toContain("1 answered, 1 refused, 1 filtered, 1 truncated");
  expect(s.server.calls).toHaveLength(4);
});

describe("secrets", () => {
  const KEY = "sk-test-0123456789";
  const model = { api_key_env: "M_KEY", headers: { "X-Api-Key": "gateway-9876543210", "X-Team": "cardiology" } };

  test("are sent, and are in no file or message even when the server quotes them", async () => {
    const s = await study({
      rows: 40,
      model,
      behaviour: ({ headers, prompt }) => {
        const message = `${headers.authorization} ${headers["x-api-key"]}`;
        return prompt.includes("case 0 ")
          ? { status: 400, body: { error: { code: "content_filter", message } } }
          : { status: 401, body: { error: { message } } };
      },
    });
    const { code, stdout, stderr } = await s.titer(["run"], { M_KEY: `${KEY}\n` });
    expect(s.server.calls[0]).toMatchObject({
      url: "/v1/chat/completions",
      headers: { authorization: `Bearer ${KEY}`, "x-team": "cardiology" },
    });
    expect([code, s.server.calls.length <= 5]).toEqual([1, true]);
    expect(stderr).toContain("Check the key in M_KEY");
    const written = [stdout, stderr, ...[...s.filesUnder(".titer"), ...s.filesUnder("results")].map(s.read)].join();
    expect(written).not.toMatch(/0123456789|9876543210/);
  });

  test("must be set before the first call to any model", async () => {
    const s = await study();
    s.edit("titer.yaml", "model: other", "model: other\n    api_key_env: OTHER_KEY");
    await expect(s.run({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] })).rejects.toThrow(
      "local/other has calls to make, and OTHER_KEY is not set.",
    );
    expect(s.server.calls).toEqual([]);
  });
});

describe("a private benchmark", () => {
  test.each(["private", "gated"])("that is %s goes to no model without allow_private", async (access) => {
    const s = await study({ benchmark: { access } });
    await expect(s.run()).rejects.toThrow("local/m may not see private text");
    expect(s.server.calls).toEqual([]);
    expect((await s.run({ entries: ["bench.yaml:model=simple/model1"] })).status).toBe("complete");
  });

  test("is in no message or result, even when the server's errors quote it", async () => {
    const s = await study({
      benchmark: { access: "private" },
      model: { allow_private: true },
      behaviour: ({ prompt }) =>
        prompt.includes("case 1 ") ? { status: 400, body: { error: { message: prompt, code: prompt } } } : prompt,
    });
    const { stdout, stderr } = await s.titer(["run", "--json"]);
    expect(stderr).toContain("HTTP 400");
    expect([stdout, stderr, ...s.filesUnder("results").map(s.read)].join()).not.toContain("urgent");
  });
});
