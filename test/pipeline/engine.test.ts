import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { expect, test } from "vitest";
import { Blobs } from "../../cache/blobs.ts";
import { build, newWalk } from "../../pipeline/engine.ts";
import { Keyed } from "../../pipeline/stage.ts";
import { folder } from "../support/folder.ts";
import { inStore } from "../support/store.ts";

/** Two stages: the first keeps a number's parity, and the second copies its input's digest. */
const twoStages = () => {
  const dir = folder();
  const ran: string[] = [];
  const stage = (name, content) => ({
    name,
    run: (config, inputs) =>
      Effect.gen(function* () {
        ran.push(name);
        const output = yield* (yield* Blobs).putBytes(Buffer.from(content(config, inputs)));
        return { output, facts: null, incomplete: config.n < 0 };
      }),
  });
  const graph = (n: number) =>
    Effect.flatMap(
      build(
        stage("parity", (config) => `${config.n % 2}`),
        { label: "a", config: { n }, inputs: {} },
      ),
      (parity) =>
        build(
          stage("copy", (_, inputs) => inputs.parity.digest),
          { label: "b", config: {}, inputs: { parity } },
        ),
    );
  return async (numbers: number[], dryRun = false) => {
    await inStore(
      dir.path("store"),
      Effect.provide(Effect.forEach(numbers, graph, { concurrency: "unbounded" }), newWalk(dryRun)),
    );
    return ran.splice(0);
  };
};

test("an unchanged output stops a rerun early", async () => {
  const walk = twoStages();
  expect(await walk([1])).toEqual(["parity", "copy"]);
  expect(await walk([1])).toEqual([]);
  expect(await walk([3])).toEqual(["parity"]);
  expect(await walk([4])).toEqual(["parity", "copy"]);
});

test("equal nodes in one walk run once, even at the same moment", async () => {
  expect(await twoStages()([1, 1, 1])).toEqual(["parity", "copy"]);
});

test("an incomplete node, and all that follows it, gets no cache entry", async () => {
  const walk = twoStages();
  await walk([-1]);
  expect(await walk([-1])).toEqual(["parity", "copy"]);
});

test("a dry run leaves the cache as it was", async () => {
  const walk = twoStages();
  await walk([1], true);
  expect(await walk([1])).toEqual(["parity", "copy"]);
});

const seenBy = (run, config) => {
  const stage = {
    name: "probe",
    run: (given) =>
      Effect.gen(function* () {
        const facts = yield* run(given);
        return { output: yield* (yield* Blobs).putBytes(Buffer.from("")), facts };
      }),
  };
  return Effect.provide(build(stage, { label: "a", config, inputs: {} }), newWalk(false));
};

test("a setting that is not JSON reaches the stage, and only its key decides whether the stage runs again", async () => {
  const store = folder().path("store");
  const walk = (key, value) =>
    inStore(
      store,
      seenBy(({ code }) => Effect.sync(code), { code: new Keyed(key, () => value) }),
    );
  expect(await walk("v1", 1)).toMatchObject({ facts: 1, computed: true, ingredients: { config: { code: "v1" } } });
  expect(await walk("v1", 2)).toMatchObject({ facts: 1, computed: false });
  expect(await walk("v2", 2)).toMatchObject({ facts: 2, computed: true });
});

test("a stage can't see a service that its caller has, even by asking for it as optional", async () => {
  const Secret = Context.GenericTag<string>("Secret");
  const graph = seenBy(() => Effect.map(Effect.serviceOption(Secret), Option.getOrNull), {});
  expect((await inStore(folder().path("store"), Effect.provideService(graph, Secret, "unkeyed"))).facts).toBeNull();
});
