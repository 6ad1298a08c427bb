import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "./support/folder.ts";

const inDocs = readdirSync(join(REPOSITORY, "docs"), { recursive: true, encoding: "utf8" });
const pages = ["README.md", ...inDocs.filter((name) => name.endsWith(".md")).map((name) => join("docs", name))];

const proseOf = (path: string) => readFileSync(path, "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub makes them from headings. */
const anchorsIn = (path: string) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

test("each link in the manual leads to a file, and to exactly one heading", () => {
  const broken = pages.flatMap((page) => {
    const path = join(REPOSITORY, page);
    return [...proseOf(path).matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].flatMap(([, file, anchor]) => {
      const target = file === "" ? path : join(dirname(path), file);
      const isSound =
        existsSync(target) && (!anchor || anchorsIn(target).filter((each) => each === anchor).length === 1);
      return isSound ? [] : `${page}: ${relative(REPOSITORY, target)}#${anchor ?? ""}`;
    });
  });
  expect(broken).toEqual([]);
});
