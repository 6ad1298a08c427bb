// The remote store in SeaweedFS, a real S3 server that checks signatures.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import * as Effect from "effect/Effect";
import { beforeAll, expect, test, vi } from "vitest";
import { encodeLine } from "../../cache/segment.ts";
import { objectName } from "../../jobs/remote/layout.ts";
import { installed } from "../parity/peers.ts";
import { sha256, start } from "../support/folder.ts";
import { freePort, loopback } from "../support/loopback.ts";
import { remoteSuite, team } from "../support/remote-suite.ts";

const home = mkdtempSync(join(tmpdir(), "titer-s3-"));
const SECRET = "synthetic-secret";
/** So that the credential chain reads none of this machine's files, and asks no metadata service. */
const SEALED = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: join(home, "config"),
  AWS_SHARED_CREDENTIALS_FILE: join(home, "credentials"),
};
const keysOf = (name: string, secret = SECRET) => ({
  ...SEALED,
  AWS_ACCESS_KEY_ID: name,
  AWS_SECRET_ACCESS_KEY: secret,
});
let endpoint: string;

/** All are held at once, so that they differ. */
const freePorts = async (count: number) => {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(servers.map((server) => new Promise<void>((done) => server.listen(0, "127.0.0.1", done))));
  const ports = servers.map((server) => (server.address() as { port: number }).port);
  await Promise.all(servers.map((server) => new Promise((done) => server.close(done))));
  return ports;
};

/** Undefined if it ended at once, as it does when another program takes one of its ports. */
const serve = async () => {
  const names = ["s3", "master", "volume", "filer"].flatMap((part) => [`-${part}.port`, `-${part}.port.grpc`]);
  const ports = await freePorts(names.length);
  const dir = mkdtempSync(join(home, "data-"));
  const flags = [
    ...names.map((name, index) => `${name}=${ports[index]}`),
    ...[
      "-ip=127.0.0.1",
      "-ip.bind=127.0.0.1",
      "-s3.ip.bind=127.0.0.1",
      "-master.telemetry=false",
      "-master.peers=none",
    ],
    ...["-s3", "-s3.port.iceberg=0", `-s3.config=${join(home, "s3.json")}`, `-dir=${dir}`, "-volume.max=20"],
    ...[`-s3.localSocket=${join(dir, "s3.sock")}`, `-filer.localSocket=${join(dir, "filer.sock")}`],
    ...["-master.volumeSizeLimitMB=64", "-volume.minFreeSpace=0"],
  ];
  const weed = start(join(installed("s3"), "bin/weed"), ["-logtostderr", "server", ...flags], dir);
  endpoint = `http://127.0.0.1:${ports[0]}`;
  const client = new AwsClient({ accessKeyId: "writer", secretAccessKey: SECRET, service: "s3", retries: 0 });
  const put = (path: string, body?: string) =>
    client
      .fetch(`${endpoint}/${path}`, { method: "PUT", body, signal: AbortSignal.timeout(20_000) })
      .catch(() => undefined);
  const isReady = async () => (await put("team")) && (await put("team/ready", "x".repeat(5000)))?.ok;
  await vi.waitUntil(async () => weed.child.exitCode !== null || (await isReady()), {
    timeout: 300_000,
    interval: 200,
  });
  return weed.child.exitCode === null ? { weed } : console.error((await weed).stderr.slice(-2000));
};

beforeAll(async () => {
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(SEALED)) vi.stubEnv(name, value);
  const identities = Object.entries({ writer: ["Admin", "Read", "Write", "List"], reader: ["Read", "List"] }).map(
    ([name, actions]) => ({ name, actions, credentials: [{ accessKey: name, secretKey: SECRET }] }),
  );
  writeFileSync(join(home, "s3.json"), JSON.stringify({ identities }));
  writeFileSync(SEALED.AWS_CONFIG_FILE, "");
  writeFileSync(
    SEALED.AWS_SHARED_CREDENTIALS_FILE,
    `[lab]\naws_access_key_id=writer\naws_secret_access_key=${SECRET}\n`,
  );
  const { weed } = (await serve()) ?? (await serve()) ?? {};
  if (!weed) throw new Error("SeaweedFS did not start.");
  return async () => {
    weed.child.kill("SIGKILL");
    await weed;
    rmSync(home, { recursive: true, force: true });
  };
});

const backend = () => ({ entry: { url: `s3://team/lab/${randomUUID()}`, endpoint }, env: keysOf("writer") });

remoteSuite(backend);

test("a listing of more than one page is read to its end", async () => {
  const { atRemote, bob } = await team(backend());
  const header = encodeLine({ format: 1, store: "remote", benchmark: "cases", access: null });
  const contents = Array.from({ length: 1010 }, (_, key) =>
    String(header + encodeLine({ key: `${key}`, at: 1, millis: 1, status: 200, body: "é" })),
  );
  await atRemote(({ put }) =>
    Effect.forEach(contents, (text) => put(objectName("cases", "a", sha256(text)), text), { concurrency: 8 }),
  );
  expect(await bob.pull()).toMatchObject({ replies: 1010, damage: [] });
});

test("the built command finds keys in a profile", async () => {
  const { titer, bob } = await team(backend());
  const { code, stderr } = await titer(["run"], { ...SEALED, AWS_PROFILE: "lab" });
  expect(code, stderr).toBe(0);
  expect((await bob.run()).calls.made).toBe(0);
});

test("wrong keys, no keys, no right to write, no bucket and no server each stop a run before any call", async () => {
  const { ann, member, setRemote, server } = await team(backend());
  const refusal = async (who) => (await who.run().catch((error) => error)).message;
  const wrong = await refusal(member("cy", keysOf("writer", "wrong-secret")));
  expect(wrong).toContain("403 SignatureDoesNotMatch");
  expect(wrong).not.toMatch(/wrong-secret|writer/);
  expect(await refusal(member("cy", keysOf("", "")))).toContain("no usable AWS credentials");
  expect(await refusal(member("cy", keysOf("reader")))).toContain('may write to it, or set "read_only: true"');
  setRemote({ url: "s3://no-such-bucket" });
  expect(await refusal(ann)).toContain("404 NoSuchBucket");
  setRemote({ endpoint: `http://127.0.0.1:${await freePort()}` });
  expect(await refusal(ann)).toContain("ECONNREFUSED");
  setRemote({ endpoint: (await loopback(() => ({ body: "<html>Sign in</html>" }))).url });
  expect(await refusal(ann)).toContain("does not mark a remote store");
  expect(server.calls).toEqual([]);
  setRemote({ read_only: true });
  expect((await member("cy", keysOf("reader")).run()).status).toBe("complete");
});
