import { connect } from "node:net";
import { join } from "node:path";
import { generate } from "selfsigned";
import { describe, expect, test } from "vitest";
import { Pace } from "../../models/pace.ts";
import { addressOf } from "../../models/transports/http.ts";
import { REPOSITORY, start } from "../support/folder.ts";
import { loopback } from "../support/loopback.ts";
import { SUCCESSES, studyOf } from "../support/providers.ts";
import { standIn } from "../support/stand-in.ts";
import { study } from "../support/study.ts";

const yes = () => ({ body: SUCCESSES["openai-chat"]("yes") });

describe("the pace", () => {
  test("keeps to the declared rates, and hands back tokens that a reply didn't use", () => {
    const pace = new Pace({ requests_per_minute: 600, tokens_per_minute: 6000 }, 4);
    pace.sent(0, 100);
    expect(pace.readyAt).toBe(1000);
    pace.answered(50);
    expect(pace.readyAt).toBe(500);
    pace.answered(50);
    expect(pace.readyAt).toBe(100);
  });

  test("halves once for 429s that were sent together, pauses longer while none succeeds, and recovers", () => {
    const pace = new Pace({ concurrency: 8, requests_per_minute: 600 }, 16);
    const round = pace.sent(0, 0);
    for (let call = 0; call < 8; call++) pace.throttled(round, 0, 1, false);
    expect([pace.concurrency, pace.readyAt]).toEqual([4, 250]);
    const next = pace.sent(250, 0);
    expect(pace.readyAt).toBe(450);
    pace.throttled(next, 250, 1, false);
    expect([pace.concurrency, pace.readyAt]).toEqual([2, 750]);
    for (let reply = 0; reply < 50; reply++) pace.answered(0);
    pace.sent(1000, 0);
    expect([pace.concurrency, pace.readyAt]).toEqual([8, 1100]);
  });
});

test("a server that takes two calls at a time and names no wait is soon given about that many", async () => {
  let busy = 0;
  const project = await study({
    rows: 60,
    behaviour: async () => {
      if (busy === 2) return { status: 429, body: {} };
      busy++;
      await new Promise((done) => setTimeout(done, 10));
      busy--;
      return "yes";
    },
  });
  expect((await project.run({ numThreads: 32 })).status).toBe("complete");
  expect(project.server.calls.length).toBeLessThan(180);
});

test("an endpoint's own limits hold under a larger -n", async () => {
  const times: number[] = [];
  const project = await study({
    rows: 4,
    model: { limits: { concurrency: 1, requests_per_minute: 300 } },
    behaviour: () => times.push(Date.now()) && "yes",
  });
  await project.run({ numThreads: 8 });
  expect([project.server.mostInFlight, times[3] - times[1] >= 200]).toEqual([1, true]);
});

test("a server that doesn't answer holds up no other, however many runs wait for it", async () => {
  let release: (text: string) => void;
  const held = new Promise<string>((resolve) => {
    release = resolve;
  });
  const project = await study({ rows: 20, behaviour: () => held });
  const fast = await standIn(() => {
    if (fast.calls.length === 20) release("yes");
    return "yes";
  });
  project.edit("titer.yaml", "models:\n", `models:\n  local/fast: { api: openai-chat, base_url: "${fast.url}" }\n`);
  const entries = [
    ...[5, 6, 7, 8, 9].map((cap) => `bench.yaml:model=local/m,max_eval_instances=${cap}`),
    "bench.yaml:model=local/fast",
  ];
  expect((await project.report({ entries })).runs.map(({ status }) => status)).toEqual(Array(6).fill("complete"));
});

test("a call past its time-out is tried again, a reply past its size is not, and a wait of hours ends the run", async () => {
  const project = await study({
    rows: 2,
    model: { limits: { timeout_seconds: 1, reply_megabytes: 0.001 } },
    behaviour: ({ prompt, repeat }) =>
      prompt.includes("case 1") ? "y".repeat(2000) : repeat === 0 ? new Promise(() => {}) : "yes",
  });
  const { runs, warnings } = await project.report();
  expect([runs[0].calls, warnings]).toEqual([
    { made: 1, reused: 0, failed: 1 },
    [expect.stringContaining("a reply of over 1.0 kB")],
  ]);
  expect(project.server.calls.filter(({ prompt }) => prompt.includes("case 1"))).toHaveLength(1);
  project.server.behaviour = () => ({ status: 429, headers: { "retry-after": "7200" }, body: {} });
  expect((await project.report()).warnings[0]).toContain("a wait of 120 minutes");
});

test("when the ledger can't grow, the run stops and no reply that came is lost", async () => {
  const project = await study({ rows: 100, behaviour: () => "y".repeat(50_000) });
  const limited = await start(
    "bash",
    ["-c", 'ulimit -f 1500 && exec "$@"', "-", process.execPath, join(REPOSITORY, "dist/cli.js"), "run"],
    project.root,
  );
  expect(limited).toMatchObject({ code: 1, stderr: expect.stringContaining("Check the disk's space") });
  expect(project.server.calls.length).toBeGreaterThan(10);
  expect(project.server.calls.length).toBeLessThan(40);
  expect([(await project.run()).status, project.server.calls.length]).toEqual(["complete", 100]);
});

describe("a hospital's network", () => {
  const secureServer = async () => {
    const altNames = [
      { type: 2, value: "llm.hospital.test" },
      { type: 7, ip: "127.0.0.1" },
    ];
    const { private: key, cert } = await generate([{ name: "commonName", value: "llm.hospital.test" }], {
      algorithm: "sha256",
      extensions: [{ name: "subjectAltName", altNames }],
    });
    return { ...(await loopback(yes, { key, cert })), cert };
  };

  test("an unknown certificate authority stops the run at once, and ca_file trusts it", async () => {
    const server = await secureServer();
    const project = await studyOf({ api: "openai-chat", base_url: server.url }, { files: { "ca.pem": server.cert } });
    expect([(await project.report()).warnings, server.seen]).toEqual([
      [expect.stringMatching(/not trusted.*ca_file/)],
      [],
    ]);
    project.edit("titer.yaml", "    api:", "    ca_file: ca.pem\n    api:");
    expect((await project.run()).status).toBe("complete");
  });

  test("calls go through the proxy, except to this machine, and its password is never shown", async () => {
    const server = await secureServer();
    const proxy = await loopback(() => ({ status: 500 }));
    const tunnels: string[] = [];
    // Whatever host is asked for, the tunnel leads to the test's own server.
    proxy.server.on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.on("error", () => {});
      if (request.headers["proxy-authorization"] !== `Basic ${btoa("user:hunter2")}`)
        return socket.end("HTTP/1.1 407 No\r\n\r\n");
      const onward = connect(server.port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
      return socket.pipe(onward.on("error", () => {})).pipe(socket);
    });
    const through = (password: string) => ({ env: { HTTPS_PROXY: `http://user:${password}@127.0.0.1:${proxy.port}` } });
    const project = await studyOf(
      { api: "openai-chat", base_url: "https://llm.hospital.test", ca_file: "ca.pem" },
      { files: { "ca.pem": server.cert } },
    );
    const { warnings } = await project.report(through("hunter3"));
    expect([warnings, warnings.join().includes("hunter")]).toEqual([
      [expect.stringContaining("asks for a valid user name and password")],
      false,
    ]);
    expect((await project.run(through("hunter2"))).status).toBe("complete");
    expect(new Set(tunnels.splice(0))).toEqual(new Set(["llm.hospital.test:443"]));
    project.edit("titer.yaml", "https://llm.hospital.test", server.url);
    expect([(await project.run(through("hunter2"))).status, tunnels]).toEqual(["complete", []]);
  });
});

describe("a secret", () => {
  const SECRET = "s3cret/0123456789";
  const printing = (text: string) => [process.execPath, "-e", `console.log(atob("${btoa(text)}"))`];
  const aws = JSON.stringify({ AccessKeyId: "AKIDEXAMPLE", SecretAccessKey: "unsent", SessionToken: SECRET });

  test.each([
    ["a key", { api: "openai-chat", api_key_env: "KEY" }, { authorization: `Bearer ${SECRET}` }],
    ["a gateway's key", { api: "azure-openai", api_key_env: "KEY", api_key_header: "X-Gate" }, { "x-gate": SECRET }],
    [
      "a command's token",
      { api: "azure-openai", api_key_command: printing(SECRET) },
      { authorization: `Bearer ${SECRET}` },
    ],
    [
      "a command's AWS keys",
      { api: "bedrock-converse", api_key_command: printing(aws) },
      {
        "x-amz-security-token": SECRET,
        authorization: expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE\/\d+\/eu-west-2\/bedrock/),
      },
    ],
  ])("%s is sent, and is stored nowhere even if a reply echoes it", async (_, entry, headers) => {
    const server = await loopback(() => ({
      body: JSON.stringify(SUCCESSES[entry.api](`${SECRET} @`)).replace("@", SECRET.replace("/", "\\/")),
    }));
    const project = await studyOf({ ...entry, base_url: server.url });
    expect((await project.run({ env: { KEY: SECRET, AWS_REGION: "eu-west-2" } })).status).toBe("complete");
    expect(server.seen[0].headers).toMatchObject(headers);
    expect(project.filesUnder(".").filter((path) => project.read(path).includes("0123456789"))).toEqual([]);
  });

  test("in a header of any name is hidden where an error quotes it", async () => {
    const project = await study({
      model: { headers: { "x-gate": SECRET } },
      behaviour: () => ({ status: 401, body: SECRET }),
    });
    expect((await project.report()).warnings[0]).toContain("HTTP 401 ([secret])");
  });

  test("in extra_body is refused, since manifests cite the body", async () => {
    const project = await study({ model: { extra_body: { sources: [{ api_key: SECRET }] } } });
    await expect(project.run()).rejects.toThrow(/^titer.yaml:\d+:\d+: "sources" seems to hold a secret/);
  });

  test("a command that fails stops the calls, and what it said is not shown", async () => {
    const server = await loopback(yes);
    const project = await studyOf({
      api: "vertex",
      base_url: server.url,
      api_key_command: [process.execPath, "-e", `throw "${SECRET}"`],
    });
    const { warnings } = await project.report();
    expect([warnings, warnings.join().includes(SECRET), server.seen]).toEqual([
      [expect.stringContaining("api_key_command failed")],
      false,
      [],
    ]);
  });
});

test.each([
  ["eu-aiplatform.googleapis.com", "aiplatform.eu.rep.googleapis.com"],
  ["us-aiplatform.googleapis.com", "aiplatform.us.rep.googleapis.com"],
  ["us-central1-aiplatform.googleapis.com", "us-central1-aiplatform.googleapis.com"],
])("calls for %s go to %s", (written, host) => {
  expect(addressOf(`https://${written}/v1`)).toBe(`https://${host}/v1`);
});

test("of Google's two keys the SDK's choice is used, and announced only when there are calls to pay for", async () => {
  const server = await loopback(() => ({ body: SUCCESSES.gemini("yes") }));
  const project = await study();
  project.write("titer.yaml", "runs: [{ benchmarks: [bench.yaml], models: [google/gemini-2.0-flash] }]");
  const env = { GOOGLE_GEMINI_BASE_URL: server.url, GOOGLE_API_KEY: "first", GEMINI_API_KEY: "second" };
  expect((await project.report({ env })).warnings.join()).toContain("billed to GOOGLE_API_KEY");
  expect(new Set(server.seen.map(({ headers }) => headers["x-goog-api-key"]))).toEqual(new Set(["first"]));
  expect((await project.report({ env })).warnings.join()).not.toContain("billed");
});
