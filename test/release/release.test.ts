// Today's build beside each release. What is expected comes from the release's own build.
import { describe, expect, test } from "vitest";
import { typeErrorsIn } from "../package/type-errors.ts";
import { REPOSITORY } from "../support/folder.ts";
import { commandsOf, offeredBy } from "./commands.ts";
import { jsonFieldsOf } from "./json.ts";
import { modelServer, PLUGIN } from "./project.ts";
import { buildOf, RELEASES } from "./releases.ts";
import { schemaKeysOf } from "./schemas.ts";
import { expectStoredWorkToOpen } from "./stored.ts";
import { programUsing } from "./types.ts";

const lost = (released: string[], today: string[]) => released.filter((line) => !today.includes(line));

test("a commit that is not in the history gives a clear error", async () => {
  await expect(buildOf("0000000")).rejects.toThrow("git fetch --unshallow");
});

describe.each(RELEASES)("the release $commit", ({ commit, program }) => {
  test("its project, bundles and remote store are read, served, verified and rerun with no call", async () => {
    await expectStoredWorkToOpen(await buildOf(commit));
  });

  test("its commands, arguments, flags and choices are still offered", async () => {
    const release = await buildOf(commit);
    const commands = await commandsOf(release, program);
    const [released, today] = await Promise.all([release, REPOSITORY].map((build) => offeredBy(build, commands)));
    // This shows that the help was read correctly: it has each flag that commander knows.
    const unread = commands.flatMap(({ path, flags }) =>
      flags
        .map(({ long }) => `${["titer", ...path].join(" ")}: ${long}`)
        .filter((flag) => !released.some((line) => `${line} `.startsWith(`${flag} `))),
    );
    expect(unread).toEqual([]);
    // An argument may become optional, and optional ones may be added, since every call still works.
    const ifRequired = today
      .filter((line) => line.includes("Usage:"))
      .flatMap((line) => [line.replaceAll("[]", "<>"), line.replace(/( \[\])+$/, "")]);
    expect(lost(released, [...today, ...ifRequired])).toEqual([]);
  });

  test("its JSON fields and library exports keep their types, and its requests keep their bytes", async () => {
    const release = await buildOf(commit);
    const servers = [await modelServer(), await modelServer()];
    const [released, today] = await Promise.all(
      [release, REPOSITORY].map((build, index) => jsonFieldsOf(build, servers[index].url)),
    );
    const untried = (await commandsOf(release, program))
      .filter(({ flags }) => flags.some(({ long }) => long === "--json"))
      .map(({ path }) => path.join(" "))
      .filter((command) => !released.some((line) => line.startsWith(`${command} `)));
    expect(untried).toEqual([]);
    expect(lost(released, today)).toEqual([]);
    const [sentThen, sentToday] = servers.map(({ calls }) => calls.map(({ url, raw }) => `${url} ${raw}`).sort());
    expect(sentToday).toEqual(sentThen);
  });

  test("the keys and values of its JSON Schemas are still allowed", async () => {
    const released = schemaKeysOf(await buildOf(commit));
    expect(released).toContain('benchmark.schema.json.few_shot.method = "helm"');
    expect(lost(released, schemaKeysOf(REPOSITORY))).toEqual([]);
  });

  test("a program that uses all of its declarations still compiles", async () => {
    const uses = programUsing(await buildOf(commit));
    expect(uses).toContain('NonNullable<Titer.Options>["maxCost"]');
    expect(uses).toContain("const benchmark0");
    expect(typeErrorsIn({ "uses.ts": uses, "plugin.ts": PLUGIN })).toEqual([]);
  });
});
