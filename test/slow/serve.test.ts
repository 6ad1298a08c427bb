import { expect, test } from "vitest";
import { detailedStudy, PIXEL } from "../support/detailed.ts";
import { serving } from "../support/shown.ts";
import { study } from "../support/study.ts";

const textAt = async (url: URL | string, path = "") => (await fetch(new URL(path, url))).text();

test("the server starts with no result, and each request sees the project as it is", async () => {
  const dir = await study({ rows: 2, benchmark: { access: "public", description: "About zebras" } });
  const { url, done } = await serving(dir, "--json");
  expect(await textAt(url)).toContain("There are no results to show yet");

  const { manifest } = await dir.run();
  const file = `titer-data/${manifest.slice(7, 19)}.js`;
  expect(await textAt(url, file)).toContain("About zebras");
  expect(await textAt(url)).toContain(manifest);

  const project = dir.read("titer.yaml");
  dir.write("titer.yaml", "models: [");
  expect(await textAt(url, file)).toContain("There is no such page");
  expect(await textAt(url)).toContain("The project can't be read");
  dir.write("titer.yaml", project);
  expect(await textAt(url, file)).toContain("About zebras");

  dir.edit("bench.yaml", "public", "private");
  const printed = new Promise<string>((resolve) =>
    done.child.stderr.on("data", (text) => /http:\S+/.exec(text)?.forEach(resolve)),
  );
  expect(await textAt(url, file)).toMatch(/"withheld"/);
  expect(await textAt(url, file)).not.toMatch(/zebras|briefly/);
  expect(await textAt(await printed, file)).toMatch(/zebras.*briefly/);

  done.child.kill("SIGINT");
  const { code, stdout, stderr } = await done;
  expect([code, JSON.parse(stdout)]).toEqual([0, { suite: "default", url: url.href, secret: false }]);
  expect(stderr).toContain("titer.yaml:1");
});

test("images, templates and explanations count as text, and a bundle that has them verifies", async () => {
  const dir = await detailedStudy("private");
  const holding = (text: string) => dir.filesUnder("site").filter((path) => dir.read(path).includes(text));
  const texts = [PIXEL, "Look at {question}", "No claim is false", "Too terse", "Names the disease"];
  await dir.titer(["report", "-o", "site", "--include-text"]);
  expect(texts.filter((text) => holding(text).length === 0)).toEqual([]);
  await dir.titer(["report", "-o", "site"]);
  expect(texts.flatMap(holding)).toEqual([]);

  expect(await dir.titer(["bundle", "-o", "bundle", "--include-text"])).toMatchObject({ code: 0 });
  expect(await dir.titer(["verify", "bundle"])).toMatchObject({ code: 0 });
});
