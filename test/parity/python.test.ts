// Run specs in Python, under Titer and under the real HELM, on one stand-in server.
import { createHash } from "node:crypto";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { REPOSITORY } from "../support/folder.ts";
import type { Call } from "../support/stand-in.ts";
import { csv, type Study, study } from "../support/study.ts";
import { installed, peer, writeSentenceModel } from "./peers.ts";

const LEVELS = ["Routine", "Soon", "A & E"];
const SPECS = readFileSync(join(REPOSITORY, "test/parity/python_specs.py"), "utf8");
const photo = (name: string) => readFileSync(join(REPOSITORY, "examples/tasks/tablets/photos", name));

/** The splits are interleaved, so that HELM's sample depends on their order. */
const rows = (count: number) =>
  csv([
    ["split", "message", "level", "advice", "photo"],
    ...Array.from({ length: count }, (_, index) => [
      ["train", "test", "test", "valid", "test"][index % 5],
      ` Message ${index}: {pain} 0${index}.50 µg,\n"twice" `,
      LEVELS[(index * index + (index >> 1)) % 3],
      `Rest for ${index} days and drink water`,
      `${"ab"[index % 2]}.png`,
    ]),
  ]);

const textOf = ({ prompt }: Call) => (typeof prompt === "string" ? prompt : JSON.stringify(partsOf(prompt)));
/** HELM encodes each image again as a JPEG, so only an image's place is compared. */
const partsOf = (content) => content.map(({ type, text }) => text ?? { type });

const ward = async () => {
  const s = await study({
    files: {
      "python_specs.py": SPECS,
      "ward.csv": rows(40),
      "photos/a.png": photo("a.png"),
      "photos/b.png": photo("b.png"),
    },
    behaviour: (call) => {
      const text = textOf(call);
      const replies = text.startsWith("Give")
        ? ["Rest for 3 days\nThen call", "soon", "drink the water"]
        : text.startsWith("Name")
          ? ["Soon", " a & e.", "routine", "Never", "I can't say", ""]
          : ["A", " B", "C", "1", "2", "3", "Soon", "b."];
      return replies[createHash("sha256").update(text).digest()[0] % replies.length];
    },
  });
  s.write("python.sh", `#!/bin/sh\necho >> "${s.path("starts")}"\nexec "${installed("python")}/bin/python" "$@"\n`);
  chmodSync(s.path("python.sh"), 0o755);
  s.write("starts", "");
  writeSentenceModel(s);
  const titer = (args: string[], env = {}) => s.titer(args, { NLTK_DATA: s.path("nltk"), ...env });
  return { ...s, titer, starts: () => s.read("starts").length };
};

const PYTHON = ["--python", "./python.sh", "--plugins", "python_specs.py"];

const onTheWire = (calls: Call[]) =>
  calls
    .map((call) => JSON.stringify([textOf(call), call.body.temperature, call.body.max_tokens, call.body.stop ?? []]))
    .sort();

const helmRuns = async (s: Study, entries: string[]) => {
  const deployment = {
    name: "local/m",
    model_name: "local/m",
    tokenizer_name: "simple/tokenizer1",
    max_sequence_length: 1_000_000,
    client_spec: { class_name: "helm.clients.openai_client.OpenAIClient", args: { base_url: s.server.url } },
  };
  s.write("helm_env/model_deployments.yaml", stringify({ model_deployments: [deployment] }));
  s.write("helm_env/credentials.conf", 'localApiKey: "unused"\n');
  const flags = "--suite s -m 20 --exit-on-error --local-path helm_env -o out --plugins python_specs.py".split(" ");
  await peer("helm-run", ["--run-entries", ...entries, ...flags], s);
  return s.filesUnder("out/runs/s").filter((name) => name.endsWith("/stats.json"));
};

test("each pattern sends HELM's prompts and gets its scores, and a bundle verifies without Python", async () => {
  const s = await ward();
  const names = [
    "ward_choice:first=A",
    "ward_choice:first=1",
    "ward_advice",
    "ward_level:listed=0",
    "ward_level:listed=1",
    "ward_photo",
  ];
  const entries = names.map((name) => `${name}${name.includes(":") ? "," : ":"}model=local/m`);
  const stats = await helmRuns(s, entries);
  const fromHelm = s.server.take();

  // HELM also sends the validation split, which it scores apart.
  const { code, stdout, stderr } = await s.titer(["run", ...entries, "-m", "20", "--json", ...PYTHON]);
  expect(code, stderr).toBe(0);
  const { runs } = JSON.parse(stdout);
  const sent = onTheWire(s.server.take());
  const isTest = (line: string) => ![0, 3].includes(Number([...line.matchAll(/Message (\d+)/g)].at(-1)[1]) % 5);
  expect(sent).toEqual([...new Set(onTheWire(fromHelm).filter(isTest))]);
  for (const [index, name] of names.entries()) {
    const recorded = JSON.parse(s.read(stats.find((file) => file.includes(`/${name}`))));
    const means = new Map(
      recorded
        .filter(({ name }) => name.split === "test" && !name.perturbation)
        .map(({ name, mean }) => [name.name, mean]),
    );
    const compared = Object.keys(runs[index].scores).filter((metric) => means.has(metric));
    expect(compared.length).toBe(name === "ward_photo" ? 4 : 6);
    if (/choice|level/.test(name)) expect(compared).toContain("classification_macro_f1");
    for (const metric of compared)
      expect(Math.abs(runs[index].scores[metric].mean - Number(means.get(metric))), `${name} ${metric}`).toBeLessThan(
        1e-9,
      );
  }

  const starts = s.starts();
  expect((await s.titer(["run", ...entries, "-m", "20", ...PYTHON])).code).toBe(0);
  const bundled = await s.titer(["bundle", "-o", "study.zip", "--include-text"]);
  expect(bundled.code, bundled.stderr).toBe(0);
  const verified = await s.titer(["verify", "study.zip"], { TITER_STORE: s.path("other-store") });
  expect(verified.code, verified.stdout).toBe(0);
  expect(verified.stdout).toContain("derived again, each has the same bytes");
  expect([s.starts(), s.server.take()]).toEqual([starts, []]);
});

test("an edit to the data or a module outdates the result, and its access holds", async () => {
  const s = await ward();
  s.write("lib/helm_ward_run_specs.py", "import python_specs  # noqa\n");
  const project = `${s.read("titer.yaml").replace("bench.yaml", "ward_advice")}python: ./python.sh\n`;
  s.write("titer.yaml", project);
  const titer = (...args: string[]) => s.titer(args, { PYTHONPATH: s.path("lib") });
  const first = await titer("run");
  expect(first.code, first.stderr).toBe(0);
  expect(first.stderr).toContain("ward_advice has no access set");
  expect(s.server.take()).toHaveLength(24);
  expect(s.read("titer.lock")).toContain("python:ward_advice@");

  expect((await titer("store", "gc")).code).toBe(0);
  expect((await titer("run")).code).toBe(0);

  s.write("ward.csv", rows(40).replace("Message 1:", "Message one:"));
  const exported = await titer("export", "-o", "paper");
  expect([exported.stderr, s.starts()]).toEqual([expect.stringContaining("benchmark file"), 1]);
  expect((await titer("run")).stderr).toContain("because ward.csv changed");
  expect(s.server.take()).toHaveLength(1);

  s.write("titer.yaml", `${project}python_access: { ward_advice: private }\n`);
  expect((await titer("run")).stderr).toContain("local/m may not see private text");
  expect(s.starts()).toBe(2);

  s.write("python_specs.py", SPECS.replace('Input(row["message"])', 'Input(row[row["message"]])'));
  const line = SPECS.split("\n").findIndex((each) => each.includes('Input(row["message"])')) + 1;
  const { code, stderr } = await titer("run");
  expect([code, stderr]).toEqual([2, expect.stringContaining(`python_specs.py:${line}: Python raised KeyError`)]);
  expect(stderr).not.toContain("pain");
});

test.each([
  ["adapter", '"language_modeling"'],
  ["metric", "python_specs.Kindness"],
  ["annotator", "python_specs.Reader"],
])("another %s is refused by name", async (part, name) => {
  const s = await ward();
  const { code, stderr } = await s.titer(["run", `ward_refused:part=${part},model=local/m`, ...PYTHON]);
  expect([code, stderr, s.server.calls]).toEqual([2, expect.stringContaining(`doesn't run the ${part} ${name}`), []]);
});
