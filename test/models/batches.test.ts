import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { execute } from "../../jobs/execute.ts";
import { run } from "../../jobs/run/run.ts";
import { batchProvider } from "../support/batch-provider.ts";
import { REPOSITORY } from "../support/folder.ts";
import { jury, study } from "../support/study.ts";

describe.each(["openai-chat", "anthropic-messages"] as const)("batches of %s", (api) => {
  const batched = async (benchmark = {}) => {
    const provider = await batchProvider(api);
    const model = { api, base_url: `${provider.url}/v1`, batch: true, price: { input: 1000, output: 10_000 } };
    return { ...(await study({ model, benchmark })), provider };
  };

  test("a response schema goes with each request, with its keys in order", async () => {
    const response_schema = { type: "object", properties: { z: { type: "string" }, a: { type: "number" } } };
    const project = await batched({ response_schema });
    expect((await project.run()).status).toBe("complete");
    expect(project.provider.batches).toHaveLength(1);
    expect(project.provider.billed.filter((body) => body.includes(JSON.stringify(response_schema)))).toHaveLength(6);
  });

  test("replies and then verdicts come in batches at half the price, and are the direct calls' own", async () => {
    const project = await batched({ metrics: [jury(["a", "b"])] });
    const result = await project.run();
    expect(result).toMatchObject({
      status: "complete",
      calls: { made: 18, reused: 0 },
      stages: { request: "computed" },
    });
    expect(result.usage[0].spent).toBeCloseTo(0.12);
    expect(project.provider.batches.map(({ requests }) => requests.length)).toEqual([6, 6, 6]);
    expect([project.logLines().length, project.filesUnder(".titer/batches"), project.provider.files.size]).toEqual([
      1,
      [],
      0,
    ]);

    project.setModels({ batch: false });
    project.remove(".titer/index.sqlite");
    expect(await project.run()).toMatchObject({ manifest: result.manifest, calls: { made: 0 } });
    project.remove(".titer");
    expect((await project.run()).manifest).toBe(result.manifest);
    expect(project.provider.billed.slice(18).sort()).toEqual(project.provider.billed.slice(0, 18).sort());
  });

  test.each(["while it waits", "before it has the batch's id"])(
    "a run killed %s is collected by the next, even without batches",
    async (when) => {
      const project = await batched();
      const { provider } = project;
      provider.ended = false;
      const running = project.spawnTiter(["run"]);
      if (when === "while it waits")
        await vi.waitUntil(() => provider.seen.some(({ url }) => url.endsWith("batch-0")), 60_000);
      else
        await new Promise<void>((made) =>
          Object.assign(provider, { onCreate: () => running.child.kill("SIGKILL") && { drop: made() ?? true } }),
        );
      running.child.kill("SIGKILL");
      await running;
      expect((await project.json("status")).warnings[0]).toContain("a batch of 6 requests");
      provider.ended = true;
      project.setModels({ batch: false });
      expect(await project.run()).toMatchObject({ status: "complete", calls: { made: 6 } });
      expect(provider.billed).toHaveLength(6);
    },
  );

  test("a batch that was refused leaves nothing behind, and one that may have arrived is not sent again until that is clear", async () => {
    const project = await batched();
    const { provider } = project;
    provider.refusal = { status: 400 };
    await project.run();
    expect([project.filesUnder(".titer/batches"), provider.files.size]).toEqual([[], 0]);
    provider.refusal = { status: 504 };
    await project.run();
    provider.refusal = undefined;
    expect([(await project.report()).warnings.join(), provider.billed]).toEqual([
      expect.stringContaining("doesn't list it"),
      [],
    ]);
    const [record] = project.filesUnder(".titer/batches");
    const aged = { ...JSON.parse(project.read(record)), at: Date.now() - 360_000, format: 1, checksum: undefined };
    project.write(record, JSON.stringify(aged));
    expect([(await project.run()).status, provider.billed.length, provider.files.size]).toEqual(["complete", 6, 0]);
  });

  test("a batch whose id was lost is found, even behind a stranger's of the same size", async () => {
    const project = await batched();
    const { batches } = project.provider;
    project.provider.onCreate = () => {
      batches.push({
        id: "batch-1",
        file: "theirs",
        requests: batches[0].requests.map(({ body }, index) => ({ custom_id: `${index}`, body })),
      });
      return { drop: true };
    };
    expect([(await project.run()).status, project.provider.billed.length, batches[1].deleted]).toEqual([
      "complete",
      6,
      undefined,
    ]);
  });

  test("a batch that is too large is split and sent in turn, and each request is billed once", async () => {
    const project = await batched();
    project.provider.room = 2;
    project.write("second.yaml", project.read("bench.yaml").replace(/^name: .*/m, "name: second\nmax_tokens: 7"));
    project.edit("titer.yaml", "- bench.yaml", "- bench.yaml\n      - second.yaml");
    const { runs, warnings } = await project.report();
    expect(runs.map(({ status }) => status)).toEqual(["complete", "complete"]);
    expect(warnings.join()).toContain("split and sent in turn");
    const { billed, files } = project.provider;
    expect([billed.length, new Set(billed).size, files.size, project.filesUnder(".titer/batches")]).toEqual([
      12,
      12,
      0,
      [],
    ]);
  });

  test("a queue with no room at all ends the run, and says so", async () => {
    const project = await batched();
    project.provider.room = 0;
    expect((await project.report()).warnings.join()).toContain("Wait for the account's other batches");
    expect([project.provider.billed, project.filesUnder(".titer/batches")]).toEqual([[], []]);
  });

  test("results that come short are fetched again by the next run, and not paid for again", async () => {
    const project = await batched();
    project.provider.empty = true;
    expect((await project.report()).warnings.at(-1)).toContain("only 0 of a batch's 6 replies");
    project.provider.empty = false;
    expect([(await project.run()).status, project.provider.billed.length]).toEqual(["complete", 6]);
  });

  test("a batch from an earlier run counts against the cap", async () => {
    const project = await batched({ max_tokens: 3 });
    project.provider.empty = true;
    for (const _ of [1, 2]) await project.run({ maxCost: 0.16 });
    expect(project.provider.billed).toHaveLength(2);
  });

  test("two runs at once send one batch", async () => {
    const project = await batched();
    const results = await Promise.all([project.json("run"), project.json("run")]);
    expect([results.map(({ code }) => code), project.provider.billed.length]).toEqual([[0, 0], 6]);
  });

  test("a run is complete if another command gets its replies between its walk and its sending", async () => {
    const project = await batched();
    await project.run({ env: { TITER_STORE: "other" } });
    const overtake = ({ stage, state }) => {
      if (stage !== "summarize" || state !== "incomplete") return;
      cpSync(project.path("other/ledger"), project.path(".titer/ledger"), { recursive: true });
      execFileSync(process.execPath, [join(REPOSITORY, "dist/cli.js"), "run", "--offline"], {
        cwd: project.root,
        stdio: "ignore",
      });
    };
    const { runs } = await execute(run(project.here(), { onNode: overtake }));
    expect([runs[0].status, project.provider.billed.length]).toEqual(["complete", 6]);
  });

  test("an expired request is missing and is all that the next run sends, and one too long is an outcome", async () => {
    const project = await batched();
    project.provider.fate = ({ messages }) => ({ 1: "expired", 2: "too long" })[/\d/.exec(messages[0].content)[0]];
    expect(await project.run()).toMatchObject({
      status: "incomplete",
      calls: { failed: 1 },
      outcomes: { answered: 4, too_long: 1 },
    });
    project.provider.fate = () => undefined;
    expect([(await project.run()).status, project.provider.billed.length]).toEqual(["complete", 7]);
  });

  test("under --max-cost, each batch holds only what the rest of the cap could pay for", async () => {
    const project = await batched({ max_tokens: 3 });
    const { runs, warnings } = await project.report({ maxCost: 0.16 });
    expect([runs[0].status, warnings.at(-1)]).toEqual(["incomplete", expect.stringContaining("--max-cost")]);
    expect(project.provider.batches.map(({ requests }) => requests.length)).toEqual([2, 1, 1, 1]);
  });
});

test("--batch covers the providers' own models and no other server, and doesn't wait for one", async () => {
  const provider = await batchProvider("openai-chat");
  const project = await study({
    behaviour: () => vi.waitUntil(() => provider.seen.some(({ method }) => method === "DELETE") && "yes", 60_000),
  });
  const env = { OPENAI_BASE_URL: `${provider.url}/v1`, OPENAI_API_KEY: "sk-test-0123456789" };
  await project.report({ batch: true, env, entries: ["bench.yaml:model=openai/gpt-4o", "bench.yaml:model=local/m"] });
  expect([provider.batches.length, project.server.calls.length]).toEqual([1, 6]);
  expect(provider.batches[0].requests[0]).toMatchObject({ method: "POST", url: "/v1/chat/completions" });
});
