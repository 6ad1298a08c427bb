import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { contradictionsIn } from "../../../manifests/audit/claims.ts";
import { folder, REPOSITORY, sha256 } from "../../support/folder.ts";
import { blobPath, failures, forgeManifest, forgeOutput } from "../../support/forgery.ts";
import { agreeable, verdict } from "../../support/stand-in.ts";
import { csv, jury, study } from "../../support/study.ts";

const judged = async (options = {}) => {
  const project = await study({ benchmark: { metrics: [{ name: "exact_match" }, jury(["a", "b"])] }, ...options });
  const { manifest: id } = await project.run();
  const path = `results/default/${id.slice(7)}.json`;
  return {
    ...project,
    id,
    manifestPath: path,
    forged: (edit) => project.json("verify", forgeManifest(project, path, edit)),
  };
};

test("a result verifies with no server, no index and none of the project's files", async () => {
  const project = await judged();
  await project.server.stop();
  for (const name of [".titer/index.sqlite", "data.csv", "prompt.txt", "judge.txt", "bench.yaml", "titer.yaml"])
    project.remove(name);
  const before = project.filesUnder(".titer/blobs");
  const verification = await project.json("verify", project.id.slice(7, 15));
  expect(verification).toMatchObject({
    code: 0,
    ok: true,
    status: "verified",
    results: [{ manifest: project.id, not_proved: [] }],
  });
  expect(verification.results[0].proved.join()).toMatch(
    /prompts, verdicts and values follow.*ledger agrees on 18 replies/,
  );
  expect(project.filesUnder(".titer/blobs")).toEqual(before);
  expect(project.filesUnder(".titer/writers")).toEqual([]);
});

test("failures, retried verdicts, equal prompts, samples, trials and odd parameters all replay", async () => {
  const rows = [
    ["question", "correct_answer"],
    ...["flaky", "flaky", "a", "b", "mute", "c", "d"].map((question) => [question, "yes"]),
  ];
  const project = await study({
    files: { "data.csv": csv(rows) },
    model: { extra_body: { temperature: null, max_tokens: 9, format: { z: 1, a: null } }, headers: { "x-team": "a" } },
    benchmark: { stop_sequences: ["\n"], metrics: [jury(["a", "b"], { quorum: 1 })] },
    behaviour: (call) => {
      if (call.model === "judge-b") return call.repeat < 4 ? "no idea" : verdict(2);
      if (call.model === "m" && call.prompt.includes("flaky") && call.repeat === 0) return { status: 400, body: {} };
      return call.model === "m" && call.prompt.includes("mute") ? "" : agreeable(call);
    },
  });
  const options = { trials: 2, maxEvalInstances: 6, sample: "stable", metrics: ["rouge_l"] } as const;
  const results = [await project.run(options), await project.run({ ...options, retryFailed: true })];
  expect(results.map(({ status }) => status)).toEqual(["incomplete", "complete"]);
  for (const { manifest } of results)
    expect(await project.json("verify", manifest)).toMatchObject({ code: 0, status: "verified" });
});

describe("a forgery fails, though every digest was repaired", () => {
  test.each([
    [
      "a score",
      (manifest) => Object.assign(manifest.scores.exact_match, { mean: 0.9 }),
      /exact_match: the manifest says 0.9/,
    ],
    ["an interval", (manifest) => Object.assign(manifest.scores.jury_score, { ci95: [4, 4.1] }), /jury_score/],
    [
      "the served model",
      (manifest) => Object.assign(manifest.model.served[0], { model: "better" }),
      /the field "model"/,
    ],
    [
      "a parameter",
      (manifest) => Object.assign(manifest.model.parameters, { temperature: 1 }),
      /the data and the replies give null/,
    ],
    ["the name", (manifest) => Object.assign(manifest, { name: "cases:model=local/other" }), /contradicts itself/],
    ["a billion trials", (manifest) => Object.assign(manifest.sample, { trials: 1e9 }), /could have written/],
    [
      "a score and the release",
      (manifest) => {
        manifest.scores.exact_match.mean = 0.9;
        manifest.titer.code = `sha256:${"0".repeat(64)}`;
      },
      /per-instance values give 0.5/,
    ],
  ])("%s", async (_, edit, complaint) => {
    const verification = await (await judged()).forged(edit);
    expect(verification).toMatchObject({ code: 1, ok: false, status: "failed" });
    expect(failures(verification)).toMatch(complaint);
  });

  test("values that are swapped, so that the mean stays", async () => {
    const project = await judged();
    const swap = (text) => text.replace(/:([01])/g, (_, value) => `:${1 - value}`);
    const verification = await project.forged((manifest) => forgeOutput(project, manifest, "metric match", swap));
    expect(failures(verification)).toMatch(/come out differently: the step "metric match"/);
  });

  test("a judge's explanation, which changes no score but differs from the ledger's", async () => {
    const project = await judged();
    const reword = (text) => text.replaceAll('\\"a\\"', '\\"flawless\\"');
    const verification = await project.forged((manifest) =>
      forgeOutput(project, manifest, "judge local/judge-a", reword),
    );
    expect(failures(verification)).toBe("For 6 replies, this store's ledger has another reply to the same request.");
  });
});

test("a baseline's replies are derived again, so forging them fails even with a rewritten ledger", async () => {
  const project = await study();
  const entries = ["bench.yaml:model=simple/model1"];
  await project.run({ entries });
  const [segment] = project.filesUnder(".titer/ledger");
  const rewritten = project.read(segment).replace(/^\w+ (.*)$/gm, (_, json) => {
    const forged = json.replace("urgent?", "yes");
    return `${sha256(forged).slice(0, 16)} ${forged}`;
  });
  project.write(segment, rewritten);
  project.remove(".titer/index.sqlite");
  const { manifest, scores } = await project.run({ entries });
  expect([scores.exact_match.mean, (await project.json("verify", manifest)).status]).toEqual([0.5, "failed"]);
});

test("an edit in place, a log that disagrees and a damaged blob each fail, and the damaged blob is not removed", async () => {
  const project = await judged();
  const data = blobPath(project.manifest({ manifest: project.id }).data[0].digest);
  for (const [path, from, to, complaint] of [
    [project.manifestPath, '"mean": 0.5', '"mean": 0.6', /was edited/],
    [project.manifestPath, "\n", "\r\n", /line endings/],
    ["results/default/log.jsonl", '"mean":0.5', '"mean":0.6', /line of the log/],
    [data, "case 1", "case 9", /Damaged in the store: data.csv/],
  ] as const) {
    project.edit(path, from, to);
    const verification = await project.json("verify", project.id);
    expect([verification.code, failures(verification)]).toEqual([1, expect.stringMatching(complaint)]);
    project.edit(path, to, from);
  }
  expect((await project.json("verify", project.id)).status).toBe("verified");
});

const older = (manifest) => Object.assign(manifest.titer, { version: "0.0.1", code: `sha256:${"1".repeat(64)}` });

test("naming another release or an earlier format makes no check weaker", async () => {
  const project = await judged({ benchmark: { caveats: ["Synthetic rows."], metrics: [{ name: "exact_match" }] } });
  expect(await project.forged(older)).toMatchObject({ code: 0, status: "verified", results: [{ notes: [] }] });
  const edits = [
    [(manifest) => Object.assign(manifest.scores.exact_match, { ci95: [0.1, 0.9] }), /exact_match: the manifest says/],
    [(manifest) => manifest.caveats.pop(), /the field "caveats"/],
    [(manifest) => Object.assign(manifest.model.outcomes, { answered: 5, refused: 1 }), /the field "model"/],
    [(manifest) => Object.assign(manifest, { caveats: [], plugins: [] }), /the field "caveats"/],
    [
      (manifest) => {
        const plugin = { kind: "loader", name: "unused", files: [manifest.prompt], packages: [] };
        Object.assign(manifest, { caveats: [], plugins: [plugin] });
      },
      /the field "caveats"/,
    ],
  ] as const;
  for (const [index, [edit, complaint]] of edits.entries()) {
    const verification = await project.forged((manifest) => {
      older(manifest);
      manifest.format = 1 + (index % 3);
      edit(manifest);
    });
    expect([verification.status, failures(verification)]).toEqual(["failed", expect.stringMatching(complaint)]);
  }
});

test("a result of an earlier format says so, and what today's rules give", async () => {
  const verification = await folder().json("verify", join(REPOSITORY, "test/fixtures/format-2/bundle"));
  expect(verification.status).toBe("verified");
  expect(verification.results[0].notes.join(" ")).toMatch(/earlier rules of format 2.*[Tt]oday's rules/);
});

test("counts that don't fit the scores or the caveats fail with no other file", async () => {
  const project = await study({ benchmark: { task: "short_answer", metrics: [{ name: "value_match" }] } });
  const manifest = project.manifest(await project.run());
  const { answers, model } = manifest;
  expect(contradictionsIn(manifest)).toEqual([]);
  for (const [change, complaint] of [
    [{ answers: { ...answers, right: answers.right + 1, wrong: answers.wrong - 1 } }, "counts of answers"],
    [{ model: { ...model, served: [{ model: "m", replies: 7 }] } }, "more replies"],
    [{ model: { ...model, outcomes: { ...model.outcomes, answered: 5, too_long: 1 } } }, "lacks a caveat"],
  ])
    expect(contradictionsIn({ ...manifest, ...change })).toEqual([expect.stringContaining(complaint)]);
});

test("with no store nothing is called verified, and no store is made", async () => {
  const project = await judged();
  const clone = folder({ [project.manifestPath]: project.read(project.manifestPath) });
  expect(await clone.json("verify", project.id)).toMatchObject({ code: 1, status: "unchecked" });
  expect(clone.filesUnder(".")).toEqual([project.manifestPath]);
});
