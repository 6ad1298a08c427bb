// The example application in Python. Its guide can't run it, because the guides need only Node.
import { expect, test } from "vitest";
import { folder } from "../support/folder.ts";

test("the example in Python scores as the one in TypeScript does, and is not called again", async () => {
  const dir = folder();
  await dir.titer(["init", "--example", "rag"]);
  const entries = ["policies:model=app/rag", "policies:model=app/python"];
  const [typescript, python] = (await dir.json("run", ...entries)).runs;
  expect(python.status).toBe("complete");
  expect(python.scores).toEqual(typescript.scores);
  expect((await dir.json("run", ...entries)).runs.map(({ calls }) => calls.made)).toEqual([0, 0]);
});
