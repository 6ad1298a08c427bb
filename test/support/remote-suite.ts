// What every back end of the remote store must do.
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { openRemote } from "../../jobs/remote/open.ts";
import { remoteOf } from "../../jobs/remote/settings.ts";
import { pull } from "../../jobs/store/pull.ts";
import { purge } from "../../jobs/store/purge.ts";
import { push } from "../../jobs/store/push.ts";
import { jury, type StudyOptions, study } from "./study.ts";

export interface Backend {
  /** The `remote` entry of an empty store. */
  entry: Record<string, unknown>;
  env?: Record<string, string>;
}

/** One project. Each member has a store of their own. */
export const team = async ({ entry, env: reaching = {} }: Backend, options: StudyOptions = {}) => {
  const project = await study({ ...options, model: { revision: "r1", allow_private: true, ...options.model } });
  const setRemote = (fields?: Record<string, unknown>) => {
    const { remote: _, ...rest } = parse(project.read("titer.yaml"));
    project.write("titer.yaml", stringify({ ...rest, ...(fields && { remote: { ...entry, ...fields } }) }));
  };
  setRemote({});
  const member = (name: string, more: Record<string, string> = {}) => {
    const env = { ...reaching, TITER_STORE: `.stores/${name}`, ...more };
    const job = (work) => execute(inProject(project.here({ env }), undefined, work));
    return {
      env,
      job,
      report: (flags = {}) => project.report({ env, ...flags }),
      run: (flags = {}) => project.run({ env, ...flags }),
      status: () => project.status({ env }),
      push: (...names: string[]) => job((found) => push(found, names)),
      pull: (...names: string[]) => job((found) => pull(found, names)),
      purge: (remoteToo = false) => job((found) => purge(found, "cases", () => Effect.void, remoteToo)),
    };
  };
  const atRemote = async (use) => {
    const opened = (found) => Effect.flatMap(remoteOf(found), (settings) => openRemote(settings, reaching, "read"));
    const using = (found) => Effect.map(Effect.scoped(Effect.flatMap(opened(found), use)), (value) => ({ value }));
    return (await member("nobody").job(using)).value;
  };
  const objects = (): Promise<string[]> =>
    atRemote((remote) => Effect.map(remote.list("replies"), (all) => all.map(({ name }) => name).sort()));
  return { ...project, setRemote, member, atRemote, objects, ann: member("ann"), bob: member("bob") };
};

export const remoteSuite = (backend: () => Backend) => {
  test("a colleague with an empty store and no key gets the same manifest with no call", async () => {
    const { member, bob, server, objects } = await team(backend(), {
      benchmark: { metrics: [jury(["a"])] },
      model: { api_key_env: "KEY" },
    });
    const ann = member("ann", { KEY: "sk-secret" });
    const { manifest } = await ann.run();
    const pushed = await objects();
    expect((await bob.status()).calls.needed).toBe(0);
    expect(await member("cy").run()).toMatchObject({ manifest, calls: { made: 0, reused: 12 } });
    expect([await ann.push(), await bob.push(), await ann.pull()]).toMatchObject(Array(3).fill({ replies: 0 }));
    expect([server.calls.length, await objects()]).toEqual([12, pushed]);
  });

  test("two pushes at once lose nothing, a pull changes no score, and newcomers agree", async () => {
    const { ann, bob, member, server, setRemote } = await team(backend());
    setRemote();
    const hers = await ann.run();
    server.behaviour = () => "no!";
    const his = await bob.run({ trials: 2 });
    setRemote({});
    expect(await Promise.all([ann.push(), bob.push()])).toMatchObject([{ replies: 6 }, { replies: 12 }]);
    expect([await ann.pull(), await bob.pull()]).toMatchObject([{ replies: 12 }, { replies: 6 }]);
    // With a new index, so that no cached output hides which reply wins.
    expect((await member("ann", { TITER_INDEX_DIR: ".index" }).run()).manifest).toBe(hers.manifest);
    expect((await member("bob", { TITER_INDEX_DIR: ".index" }).run({ trials: 2 })).manifest).toBe(his.manifest);
    expect(await member("cy").pull()).toMatchObject({ replies: 18 });
    expect((await member("cy").run({ offline: true })).manifest).toBe((await member("di").run()).manifest);
    expect(server.calls).toHaveLength(18);
  });

  test("an altered object is refused before any call, and a push mends it once it is deleted", async () => {
    const { ann, bob, server, objects, atRemote } = await team(backend());
    const { manifest } = await ann.run();
    const [name] = await objects();
    await atRemote(({ get, put }) => Effect.flatMap(get(name), (text) => put(name, text.replace(/[^\n]*\n$/, ""))));
    await expect(bob.run()).rejects.toThrow(`${name}: this object is damaged`);
    expect(await bob.pull()).toMatchObject({ replies: 0, damage: [expect.stringContaining(name)] });
    await atRemote(({ remove }) => remove(name));
    expect(await ann.push()).toMatchObject({ replies: 6 });
    expect([(await bob.run()).manifest, server.calls.length]).toEqual([manifest, 6]);
  });

  test("a purge says what the remote store keeps, and what is purged doesn't come back unasked", async () => {
    const { ann, bob, member, objects } = await team(backend());
    await ann.run();
    await bob.pull();
    expect((await ann.purge()).left).toEqual([expect.stringContaining("still has its replies")]);
    expect(await ann.pull()).toMatchObject({ replies: 0, warnings: [expect.stringContaining("was purged")] });
    expect(await ann.pull("cases")).toMatchObject({ replies: 6 });

    expect((await ann.purge(true)).left).toEqual([]);
    expect(await bob.push()).toMatchObject({ replies: 0, withheld: [{ reason: "purged", replies: 6 }] });
    expect(await objects()).toEqual([expect.stringMatching(/purged-\d+$/)]);
    const { manifest, calls } = await ann.run();
    expect([calls.made, await member("cy").run()]).toMatchObject([6, { manifest, calls: { made: 0 } }]);
  });

  test("a read-only remote store is read and never written, and a newer one is refused", async () => {
    const { ann, bob, setRemote, objects, atRemote } = await team(backend());
    await ann.run();
    const before = await objects();
    setRemote({ read_only: true });
    expect((await bob.run({ trials: 2 })).calls).toEqual({ made: 6, reused: 6, failed: 0 });
    await expect(bob.push()).rejects.toThrow("read-only");
    expect(await objects()).toEqual(before);
    await atRemote(({ put }) => put("titer-remote.json", '{"format":2}'));
    await expect(bob.pull()).rejects.toThrow("from a newer release");
  });
};
