import { expect, test } from "vitest";
import { readChoice } from "../../stages/metric/answers/read-choice.ts";
import { readLabel } from "../../stages/metric/answers/read-label.ts";
import { matchesValue } from "../../stages/metric/answers/read-value.ts";

const DRUGS = ["Aspirin", "Heparin", "Warfarin", "Alteplase", "No treatment"];
const EXACTLY = { absolute: 0, relative: 0 };

test.each([
  " ",
  "\n",
  "*",
  "$",
  "(",
  "1",
  "1,000",
  "a ",
  "A\n",
  "B. ",
  "answer is ",
  "Answer: A ",
  "\\boxed{",
  "best ",
  '{"a": "',
  "is ",
])("a megabyte of %j is read in linear time", (piece) => {
  const reply = `${piece.repeat(1e6 / piece.length)}x`;
  const started = performance.now();
  readChoice(reply, DRUGS);
  readLabel(reply, ["yes", "no"]);
  matchesValue(reply, ["5"], EXACTLY);
  // Quadratic time would take minutes.
  expect(performance.now() - started).toBeLessThan(20_000);
});
