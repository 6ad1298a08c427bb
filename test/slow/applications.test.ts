// Applications that behave as real ones do, each in a process of its own.
import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { folder } from "../support/folder.ts";
import { study } from "../support/study.ts";

const RIGHT = `const number = (prompt) => Number(/\\d+/.exec(prompt));
const right = (prompt) => (number(prompt) % 2 === 0 ? "yes" : "no");`;

const FUNCTION = { api: "function", module: "app.mjs" };
const COMMAND = { api: "command", command: [process.execPath, "app.mjs"], revision: "1" };

const program = (onRequest: string, start = "") => `import { createInterface } from "node:readline";
${start}
const say = (reply) => console.log(JSON.stringify(reply));
for await (const line of createInterface({ input: process.stdin })) {
  const { id, prompt } = JSON.parse(line);
  ${onRequest}
}`;

/** Runs six rows through the application. */
const runOf = async (entry: object, code: string, benchmark = {}) => {
  const project = await study({ benchmark, files: { "app.mjs": `${RIGHT}\n${code}` } });
  const runs = [{ benchmarks: ["bench.yaml"], models: ["app/a"] }];
  project.write("titer.yaml", stringify({ models: { "app/a": entry }, runs }));
  const { code: exit, stdout, stderr } = await project.titer(["run", "--json"]);
  const [result] = JSON.parse(stdout).runs;
  return { project, exit, stderr, result, score: result.scores.exact_match };
};

const onRow2 = (fault: string) => `if (number(prompt) === 2) { ${fault} } else`;
const faultyFunction = (fault: string) => `export default ({ prompt }) => { ${onRow2(fault)} return right(prompt); };`;
const faultyProgram = (fault: string) => program(`${onRow2(fault)} say({ id, text: right(prompt) });`);
const limits = { timeout_seconds: 3 };

test.each([
  ["raised an error (Error: no index)", FUNCTION, faultyFunction('throw new Error("no index");')],
  ["its reply has no text", FUNCTION, faultyFunction("return 3;")],
  ["exited with code 3", FUNCTION, faultyFunction("process.exit(3);")],
  ["timed out", { ...FUNCTION, limits }, faultyFunction("for (;;);")],
  ["timed out", { ...COMMAND, limits }, faultyProgram("")],
  ["a line that is not JSON (oops)", COMMAND, faultyProgram('console.log("oops");')],
  ["exited with code 1 (TypeError: bad row)", COMMAND, faultyProgram('throw new TypeError("bad row");')],
])("one row is missing, and the others are scored: %s", async (cause, entry, code) => {
  const { exit, stderr, score } = await runOf(entry, code);
  expect(stderr).toContain(cause);
  expect([exit, score.mean, score.n, score.missing]).toEqual([1, 1, 5, 1]);
});

test("replies may come late, out of order and twice, among stray lines, and no child is left behind", async () => {
  const start = `import { spawn } from "node:child_process";
    import { appendFileSync } from "node:fs";
    console.log("Loading");
    const child = spawn("sleep", ["600"], { stdio: "inherit" });
    appendFileSync("children", child.pid + "\\n");`;
  const reply = `setTimeout(() => { say({ id, text: right(prompt) }); say({ id, text: "again" }); }, 300 - 50 * number(prompt));`;
  const { project, exit, score } = await runOf(COMMAND, program(reply, start));
  expect([exit, score.mean]).toEqual([0, 1]);
  const children = project.read("children").trim().split("\n");
  expect(children).toHaveLength(1);
  const state = `/proc/${children[0]}/cwd`;
  await vi.waitFor(() => expect(existsSync(state)).toBe(false));
});

test("an application that can't start is given up on", async () => {
  const { stderr, score } = await runOf({ ...COMMAND, command: ["./no-such-program"] }, "");
  expect(stderr).toContain("could not be started (ENOENT)");
  expect(score.missing).toBe(6);
});

test("what an application prints or throws about a private row is withheld", async () => {
  const code =
    "export default ({ prompt }) => { console.log(prompt); console.error(prompt); throw new Error(prompt); };";
  const { stderr } = await runOf({ ...FUNCTION, allow_private: true }, code, { access: "private" });
  expect(stderr).toContain("it raised an error (its text is withheld");
  expect(stderr).not.toContain("urgent");
});

test("the example's bundle verifies and imports without its applications", async () => {
  const [author, reader] = [folder(), folder()];
  await author.titer(["init", "--example", "rag"]);
  const { runs } = await author.json("run");
  expect(runs.map(({ scores }) => scores.jury_score.mean)).toEqual([5, 1]);
  await author.titer(["bundle", "-o", author.path("paper")]);
  expect((await reader.json("verify", author.path("paper"))).code).toBe(0);
  await reader.titer(["import", author.path("paper")]);
  const again = await reader.json("run");
  expect(again.runs.map(({ scores, calls }) => [scores, calls.made])).toEqual(runs.map(({ scores }) => [scores, 0]));
});
