import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { detailedStudy, EXPLANATION } from "../support/detailed.ts";
import { serving } from "../support/shown.ts";
import { study } from "../support/study.ts";
import { follow, listed, opened, press, search, settled, useBrowser } from "./browser.ts";

const visit = useBrowser();

test("an instance shows its image, trials, explanations and checklist, beside another prompt's reply", async () => {
  const dir = await detailedStudy();
  await dir.titer(["report", "-o", "site"]);
  const { page } = await visit(`${pathToFileURL(dir.path("site/index.html"))}#result=${dir.rated}`);
  expect(await page.locator("main").innerText()).toMatch(
    /Look at \{question\}.*Rate \{dimension\}.*No claim is false/s,
  );
  await follow(page, "Instances");
  expect(await page.locator(".instance").first().innerText()).toMatch(/image.*Trial 1\s+yes\s+Trial 2\s+yes/s);
  expect(await page.locator(".instance").last().innerText()).toMatch(/No reply: .*400/);

  for (const query of ['"dry eyes"', "“dry  eyes”", "Sjögren", "SJOGREN", "Sjo\u0308gren", '"as in Sjögren"'])
    expect([query, await search(page, query)]).toEqual([query, ["id1"]]);
  expect(await page.locator(".found mark").innerText()).toBe("as in Sjögren");
  await page.setViewportSize({ width: 1300, height: 420 });
  const detail = await opened(page, 0);
  await settled(page);
  expect((await detail.locator("mark").first().boundingBox()).y).toBeLessThan(400);
  expect(await detail.locator("dd").allTextContents()).toEqual(
    expect.arrayContaining([`4 ${EXPLANATION}`, "2 Too terse."]),
  );
  expect(await detail.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(1);

  await page.getByLabel("Beside").selectOption(dir.listed);
  await settled(page);
  await page.reload();
  await page.locator(".detail").waitFor();
  expect(await page.locator(".detail").innerText()).toMatch(
    /Look at case 1.*Be kind about case 1.*1 of 2 items met.*Met\s+\[5\] Names the disease.*Not met\s+\[3\] Gives a dose/s,
  );

  await page.getByLabel("Metric").selectOption("exact_match");
  expect(await press(page, "Scores differ 2")).toEqual(["id0", "id1"]);
  await page.goto(page.url().replace(/#.*/, `#result=${dir.listed}&view=instances&metric=exact_match`));
  expect(await press(page, "Wrong 2")).toEqual(["id0", "id1"]);
});

test("a served page waits for the first result, and stays on its run when that is run again", async () => {
  const dir = await study({ rows: 2, benchmark: { access: "public" } });
  const { url } = await serving(dir);
  const { page } = await visit(url.href);
  expect(await page.locator("main").innerText()).toContain("no results to show yet");
  await dir.run();
  await page.locator("td > a.score[title]").first().click();
  await follow(page, "Instances");
  expect(await listed(page)).toEqual(["id0", "id1"]);
  await opened(page, 1);

  dir.edit("prompt.txt", "briefly", "at length");
  await dir.run();
  await page.locator(".detail", { hasText: "at length" }).waitFor();
  dir.edit("bench.yaml", "public", "private");
  await page.getByText("none of its text").waitFor();
  expect(await page.locator("main").innerText()).not.toContain("at length");
});
