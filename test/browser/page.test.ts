import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { folder, sha256 } from "../support/folder.ts";
import { HOSTILE, PRIVATE_RUN, SECRET, serving, shownStudy } from "../support/shown.ts";
import { follow, listed, navigating, opened, press, search, settled, useBrowser } from "./browser.ts";

const visit = useBrowser();

const site = mkdtempSync(join(tmpdir(), "titer-"));
afterAll(() => rmSync(site, { recursive: true, force: true }));

const written = async () => {
  const dir = await shownStudy();
  dir.edit("prompt.txt", "briefly", "at length");
  expect(await dir.titer(["report", "-o", site])).toMatchObject({ code: 0 });
  return dir.partOf;
};
let once: ReturnType<typeof written> | undefined;
const report = () => {
  once ??= written();
  return once;
};

const open = async (fragment = "", options = {}) => {
  await report();
  return visit(`${pathToFileURL(join(site, "index.html"))}#${fragment}`, options);
};
const instancesOf = async (benchmark: string) => `result=${(await report())(benchmark)}&view=instances`;

const modelsOn = (page) => page.locator("table").first().locator("tbody th").allTextContents();

test("the leaderboard shows scores, intervals, ranks, baselines and marks, and sorts by any column", async () => {
  const { page, requests } = await open();
  expect(requests).toHaveLength(1);
  await follow(page, "Triage");
  const rows = await page.locator("table tbody tr").allInnerTexts();
  expect(rows.map((row) => row.split(/\s+/).join(" "))).toEqual([
    "local/m 1 1 0.900† 0.744–0.965 1.000† 0.900† 0.744–0.965",
    "local/other 2 2 0.500† 0.332–0.668 0.000† 0.500† 0.332–0.668",
    expect.stringMatching(/^baseline\/random baseline /),
  ]);
  expect(await page.locator("ol.notes").innerText()).toContain("Quiz. It is from before the last change to its prompt");

  await press(page, "Model");
  expect(await modelsOn(page)).toEqual(["baseline/random", "local/m", "local/other"]);
  await press(page, "Rank");
  await press(page, "Rank");
  expect(await modelsOn(page)).toEqual(["local/other", "local/m", "baseline/random"]);
  expect(await page.locator("[aria-sort=descending] button").textContent()).toBe("Rank");

  await follow(page, "Efficiency and cost");
  // 30 calls of 11 tokens, at $1,000 a million.
  expect(await page.locator("tbody tr").first().innerText()).toMatch(/\$0\.33\s+300\s+30\s+\d+\.\d\d s/);
  await follow(page, "Overall");
  await follow(page, "Jury health");
  expect(await page.locator("tbody tr").first().innerText()).toMatch(
    /4\.000\s+0\.0% failed\s+3\.333\s+0\.0% failed\s+4\.000\s+33\.3% failed/,
  );
});

test("a score leads to its manifest, which can be saved, as can a figure", async () => {
  const { page } = await open();
  const saved = async (name: string) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name }).first().click(),
    ]);
    return readFileSync(await download.path(), "utf8");
  };
  expect(await saved("Save as SVG")).toMatch(/^<svg xmlns=.*fill="#ffffff"/s);
  await follow(page, /^0\.900/);
  expect(await page.title()).toBe("local/m on Quiz · default");
  expect(await page.locator("svg text").allTextContents()).toEqual(
    expect.arrayContaining(["rows", "prompts", "model local/m", "scores"]),
  );
  const text = await page.locator("main").innerText();
  for (const shown of ["data.csv", "27 right, 1 wrong, 1 unparsed, 1 truncated", "We evaluated local/m"])
    expect(text).toContain(shown);
  expect(text).toContain(`sha256:${sha256(await saved("Save the manifest"))}`);
  await navigating(page, () => page.goBack());
  await navigating(page, () => page.locator("figure a text", { hasText: "0.900" }).first().click());
  expect(await page.title()).toBe("local/m on Quiz · default");
});

test("instances are paged, filtered, searched and set beside another model's", async () => {
  const { page } = await open(await instancesOf("cases"));
  expect(await listed(page)).toHaveLength(25);
  expect(await press(page, "Next")).toEqual(["id25", "id26", "id27", "id28", "id29"]);
  expect(await press(page, "Unparsed 1")).toEqual(["id3"]);
  expect(await press(page, "Cut short or refused 1")).toEqual(["id5"]);
  expect(await press(page, "Wrong 3")).toEqual(["id3", "id4", "id5"]);
  expect(await search(page, "CASE 4 ")).toEqual(["id4"]);
  expect(page.url()).not.toMatch(/case/i);
  expect(await search(page, ".*")).toEqual(["id3"]);
  expect(await search(page, "id5")).toEqual(["id5"]);
  expect(await search(page, "nowhere")).toEqual([]);
  await search(page, "");

  await page.getByLabel("Beside").selectOption({ label: "local/other" });
  expect((await press(page, "Scores differ 16")).slice(0, 4)).toEqual(["id0", "id2", "id3", "id5"]);
  await page.reload();
  await page.locator(".instance").first().waitFor();
  const detail = await opened(page, 0);
  expect(await detail.locator("h3").allTextContents()).toEqual(["local/m", "local/other"]);
  expect(await detail.locator("pre").allTextContents()).toEqual([
    "Answer briefly. Is case 0 urgent?\n",
    "yes",
    "yes",
    "no",
  ]);
});

test("the address keeps a table's order, a page of instances and those that are open", async () => {
  const { page } = await open("table=category/triage");
  await press(page, "Model");
  await follow(page, /^0\.500/);
  await navigating(page, () => page.goBack());
  await page.reload();
  expect(await modelsOn(page)).toEqual(["baseline/random", "local/m", "local/other"]);

  const list = await open(await instancesOf("cases"));
  await press(list.page, "Next");
  expect(await listed((await visit(list.page.url())).page)).toEqual(["id25", "id26", "id27", "id28", "id29"]);
  await search(list.page, "case 27");
  await opened(list.page, 0);
  expect(list.page.url()).toMatch(/view=instances&instance=id27$/);
  expect(await (await visit(list.page.url())).page.locator(".detail").innerText()).toContain("Is case 27 urgent?");
});

test("on A4, a wide table is split into blocks that have every column, and shading is kept", async () => {
  const { page } = await open("view=general", { viewport: { width: 703, height: 1000 } });
  const headings = async () => new Set(await page.locator("thead tr:last-child th").allTextContents());
  const [onScreen, tables] = [await headings(), await page.locator("table").count()];
  await page.emulateMedia({ media: "print" });
  await page.locator("table").nth(tables).waitFor();
  expect(await headings()).toEqual(onScreen);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(703);
  expect(await page.evaluate(() => getComputedStyle(document.querySelector("td")).printColorAdjust)).toBe("exact");
});

test("hostile text stays text in every view, and the page's policy would stop it if it didn't", async () => {
  const { page, errors } = await open();
  const isInert = async () => {
    expect(await page.locator("main").textContent()).toContain(HOSTILE);
    expect(await page.evaluate(() => [window.pwned, document.images.length, document.scripts.length])).toEqual([
      undefined,
      0,
      0,
    ]);
  };
  for (const tab of ["Efficiency and cost", "Jury health", "General information", "Methods"]) {
    await isInert();
    await follow(page, tab);
  }
  await follow(page, (await report())("notes"));
  await isInert();
  await follow(page, "Instances");
  expect(await press(page, "A judge failed 1")).toEqual(["id2"]);
  expect(await press(page, "Judges disagree 1")).toEqual(["id1"]);
  const detail = await opened(page, 0);
  expect(await detail.locator("pre").allTextContents()).toContain(`${HOSTILE} from m`);
  expect(await detail.locator("dd").allTextContents()).toEqual(expect.arrayContaining(["4 a", "2 a", `4 ${HOSTILE}`]));
  await isInert();

  expect(errors).toEqual([]);
  await expect(page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>"))).rejects.toThrow(
    /TrustedHTML/,
  );
  page.removeAllListeners("console");
  errors.length = 0;
});

test("a private benchmark has numbers in a static report, and text at the server's own address", async () => {
  const { page } = await open(await instancesOf("charts"));
  await page.getByLabel("Order").selectOption("lowest");
  expect(await listed(page)).toEqual(["id1", "id0", "id2"]);
  expect(await (await opened(page, 0)).innerText()).toContain("jury_score 3.333");
  expect(await page.locator(".notice").last().innerText()).toContain("none of its text");

  const dir = await shownStudy(PRIVATE_RUN);
  const { url } = await serving(dir);
  const served = await visit(`${url}#result=${dir.partOf("charts")}&view=instances`);
  expect(await (await opened(served.page, 0)).innerText()).toContain(`${SECRET} from m`);
});

test("the keyboard alone sorts the table, and reaches a reply", async () => {
  const { page } = await open("table=category/triage");
  const focused = () =>
    page.evaluate(() =>
      document.activeElement.matches("a, button, summary") ? document.activeElement.textContent : "",
    );
  const tabTo = async (start: string) => {
    for (let presses = 0; !(await focused()).startsWith(start); presses++) {
      expect(presses).toBeLessThan(40);
      await page.keyboard.press("Tab");
    }
    expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe("solid");
  };
  const enter = () => page.keyboard.press("Enter");
  await tabTo("Model");
  await enter();
  await enter();
  expect(await modelsOn(page)).toEqual(["local/other", "local/m", "baseline/random"]);
  await tabTo("0.900");
  await page.keyboard.press("Tab");
  await tabTo("0.900");
  await navigating(page, enter);
  await tabTo("Instances");
  await navigating(page, enter);
  await tabTo("Wrong");
  await page.keyboard.press("Space");
  await settled(page);
  expect(await focused()).toBe("Wrong 3");
  await tabTo("id4");
  await enter();
  expect(await page.locator(".detail").innerText()).toContain("Is case 4 urgent?");
});

test("no view is wider than a phone, and a dark screen gets dark figures too", async () => {
  const { page } = await open("", { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" });
  const colours = () =>
    page.evaluate(() => [
      getComputedStyle(document.body).backgroundColor,
      getComputedStyle(document.querySelector("figure rect")).fill,
    ]);
  expect(await colours()).toEqual(["rgb(20, 24, 30)", "rgb(20, 24, 30)"]);
  await page.emulateMedia({ colorScheme: "light" });
  expect(await colours()).toEqual(["rgb(255, 255, 255)", "rgb(255, 255, 255)"]);

  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  for (const link of [
    "Efficiency and cost",
    "Jury health",
    "General information",
    "Methods",
    (await report())("notes"),
    "Instances",
  ]) {
    expect(await width(), `before ${link}`).toBe(360);
    await follow(page, link);
  }
  await page.getByLabel("Beside").selectOption({ label: "local/other" });
  await settled(page);
  await opened(page, 0);
  expect(await width()).toBe(360);
});

test("index.html alone shows the leaderboard, and says which file it lacks", async () => {
  const part = (await report())("cases");
  const dir = folder();
  cpSync(join(site, "index.html"), dir.path("index.html"));
  const { page, errors } = await visit(pathToFileURL(dir.path("index.html")).href);
  await follow(page, /^0\.900/);
  expect(await page.getByRole("alert").innerText()).toContain(`titer-data/${part}.js could not be read.`);
  page.removeAllListeners("console");
  errors.length = 0;
});
