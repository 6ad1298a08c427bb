import { test } from "vitest";
import { checkDamagedStores } from "../support/store-damage.ts";

test.each([2, 3, 4, 5])("damage to any byte of a store changes no score and repeats no call (seed %i)", (seed) =>
  checkDamagedStores(seed, 200),
);
