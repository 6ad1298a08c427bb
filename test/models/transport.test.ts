import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { API_NAMES } from "../../models/model.ts";
import { PROTOCOLS, WIRE_PROTOCOLS } from "../../models/protocols.ts";
import { transportOf } from "../../models/transport.ts";

test("only weights, baselines and columns keep text in this process", () => {
  const local = API_NAMES.filter((api) => transportOf({ api }).isLocal);
  expect(local.map((api) => [api, PROTOCOLS[api].transport])).toEqual([
    ["huggingface", "weights"],
    ["built-in", "built-in"],
    ["column", "column"],
  ]);
});

test("only functions and commands are applications", () => {
  expect(API_NAMES.filter((api) => transportOf({ api }).isApplication)).toEqual(["function", "command"]);
});

test.each(Object.entries(WIRE_PROTOCOLS))("the manual describes %s as its file does", (api, { description }) => {
  const manual = readFileSync(new URL("../../docs/reference/models.md", import.meta.url), "utf8");
  expect(manual).toContain(`| \`${api}\` | ${description} |`);
});
