import { expect, test } from "vitest";
import { EXAMPLES } from "../../jobs/init.ts";
import { folder } from "../support/folder.ts";
import { runInProcess } from "../support/in-process.ts";

const helpOf = async (...command: string[]) => (await runInProcess([...command, "--help"], folder().root, {})).stdout;

test("every command is under the heading of a job, with a summary of one line", async () => {
  const help = await helpOf();
  expect(help).toMatch(/^Run it:\n {2}run .*\n {2}status /m);
  expect(help).not.toMatch(/^Commands:|^ {3,}\S/m);
});

test.each(["run", "status"])("HELM's flags come last in the help of %s", async (command) => {
  expect((await helpOf(command)).match(/^\S.*:$/gm)?.at(-1)).toBe("HELM's flags:");
});

test("init says what each example is", async () => {
  const help = await helpOf("init");
  for (const name of EXAMPLES) expect(help).toMatch(new RegExp(`^  ${name} +[A-Z]\\w* \\w`, "m"));
});
