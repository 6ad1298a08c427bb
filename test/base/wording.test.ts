import fc from "fast-check";
import { expect, test } from "vitest";
import { dollars, withCommas } from "../../base/wording.ts";

test("thousands are grouped as in English", () => {
  fc.assert(fc.property(fc.maxSafeInteger(), (n) => void expect(withCommas(n)).toBe(n.toLocaleString("en-US"))));
});

test("dollars are in cents, or in two figures where cents would say too little", () => {
  const sums = [0, 0.000000123, 0.0042, 0.05, 0.0999, 0.1, 12.3456, 1234567.891];
  expect(sums.map(dollars).join(" ")).toBe("$0.00 $0.00000012 $0.0042 $0.05 $0.1 $0.10 $12.35 $1,234,567.89");
});
