// Proxies, certificates and waits. A host under .test is only ever named to a proxy on loopback, and never looked up.
import * as Effect from "effect/Effect";
import { generate } from "selfsigned";
import { describe, expect, test } from "vitest";
import { openHttp, retryAfterOf } from "../../base/http/client.ts";
import { proxyFor } from "../../base/http/proxy.ts";
import { freePort, loopback } from "../support/loopback.ts";

const send = (url: string, env = {}, more = {}) =>
  Effect.runPromise(
    Effect.scoped(
      Effect.flatMap(openHttp(env), (http) =>
        Effect.merge(http({ method: "GET", url: new URL(url), headers: {}, ...more })),
      ),
    ),
  ) as Promise<Record<string, unknown>>;

const said = ({ kind, summary, advice }: Record<string, unknown>) => `${kind}: ${summary}. ${advice}`;
const through = (port: number) => ({ HTTP_PROXY: `http://ann:hunter2@127.0.0.1:${port}` });
const DOWNLOAD = { into: async () => {} };

describe.each([
  ["a call", {}],
  ["a download", DOWNLOAD],
])("%s through a proxy", (_, more) => {
  test.each([
    [407, /^fatal: the proxy 127.0.0.1:\d+ asks for a valid user name and password.*HTTP_PROXY/],
    [403, /^fatal: .*the proxy 127.0.0.1.*administrator/],
    [502, /^transient: .*the proxy 127.0.0.1.*can reach it/],
  ])("names its %i, with or without a tunnel", async (status, expected) => {
    const proxy = await loopback(() => ({ status, body: "<html>No</html>" }));
    proxy.server.on("connect", (_, socket) => socket.on("error", () => {}).end(`HTTP/1.1 ${status} No\r\n\r\n`));
    for (const scheme of ["http", "https"]) {
      const words = said(await send(`${scheme}://llm.hospital.test`, through(proxy.port), more));
      expect(words).toMatch(expected);
      expect(words).not.toContain("hunter2");
    }
  });

  test.each(["http", "https"])("blames a dead proxy, and not the %s server", async (scheme) => {
    const port = await freePort();
    expect(await send(`${scheme}://llm.hospital.test`, through(port), more)).toMatchObject({
      summary: `no answer from the proxy 127.0.0.1:${port} (ECONNREFUSED)`,
      maybeBilled: false,
    });
  });
});

test("a request to an http:// server is handed to the proxy whole, and the server's own refusal comes back", async () => {
  const proxy = await loopback(() => ({ status: 403, body: { error: "key" } }));
  const response = await send("http://llm.hospital.test:8000/v1?a=1", through(proxy.port), {
    method: "POST",
    body: "hi",
  });
  expect(response).toMatchObject({ status: 403, body: '{"error":"key"}' });
  expect(proxy.seen).toMatchObject([
    {
      url: "http://llm.hospital.test:8000/v1?a=1",
      raw: "hi",
      headers: { host: "llm.hospital.test:8000", "proxy-authorization": `Basic ${btoa("ann:hunter2")}` },
    },
  ]);
});

test("a time-out names the proxy, and a request that never left it can't have been billed", async () => {
  const proxy = await loopback(() => ({}));
  proxy.server.on("connect", (_, socket) =>
    socket
      .on("error", () => {})
      .on("end", socket.end)
      .resume(),
  );
  expect(await send("https://llm.hospital.test", through(proxy.port), { timeoutSeconds: 0.05 })).toMatchObject({
    summary: expect.stringContaining(`through the proxy 127.0.0.1:${proxy.port}`),
    maybeBilled: false,
  });
});

test.each([
  ["https://a.hospital.test", "x.test, .Hospital.test", false],
  ["https://myhospital.test", "hospital.test", true],
  ["https://a.test", "a.test:443", false],
  ["http://a.test", "a.test:443", true],
  ["http://a.test", "b.test,*", false],
  ["http://192.0.2.9:8000", "192.0.2.0/24", false],
  ["http://192.0.2.9", "192.0.2.128/25,192.0.2.0/99", true],
  ["http://[2001:db8::1]", "2001:db8::1", false],
  ["http://localhost", "", false],
])("%s with NO_PROXY=%s has a proxy: %s", (url, NO_PROXY, expected) => {
  expect(proxyFor(new URL(url), { HTTP_PROXY: "proxy.test:3128", NO_PROXY }) !== undefined).toBe(expected);
});

test.each(["http://ann:12/34@proxy.test", "http://ann:5%x@proxy.test", "ftp://proxy.test"])(
  "%s is refused unquoted",
  (HTTPS_PROXY) => {
    expect(proxyFor(new URL("https://a.test"), { HTTPS_PROXY })).toMatchObject({
      summary: "HTTPS_PROXY is not a proxy's URL",
    });
  },
);

test.each([
  ["an expired certificate", { notBeforeDate: new Date("2001"), notAfterDate: new Date("2002") }],
  ["a certificate that is not valid yet", { notBeforeDate: new Date("2098"), notAfterDate: new Date("2099") }],
  ["a certificate for another host name", {}],
])("%s is named, for a server and for a proxy", async (fault, dates) => {
  const { private: key, cert } = await generate([{ name: "commonName", value: "other.test" }], {
    algorithm: "sha256",
    keyType: "ec",
    ...dates,
  });
  const { url, port } = await loopback(() => ({}), { key, cert });
  const direct = said(await send(url, {}, { authorities: cert }));
  expect(direct).toContain(`fatal: ${url} has ${fault}`);
  expect(direct).not.toContain("NODE_EXTRA_CA_CERTS");
  expect(said(await send("https://llm.hospital.test", { HTTPS_PROXY: url }, { authorities: cert }))).toContain(
    `fatal: the proxy 127.0.0.1:${port} has ${fault}`,
  );
});

test("https to a plain server is named", async () => {
  const { port } = await loopback(() => ({}));
  expect(said(await send(`https://127.0.0.1:${port}`))).toContain("does not speak https");
});

test.each([
  [429, { ratelimit: '"api";r=0;t=55' }, 56_000],
  [429, { ratelimit: '"day";r=7;t=9000, "burst";t=3;r=0' }, 4000],
  [503, { ratelimit: '"api";r=0;t=55' }, undefined],
  [429, { date: "Mon, 01 Jan 2091 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2091 00:00:02 GMT" }, 2000],
])("a %i with %j asks for a wait of %s ms", (status, headers, expected) => {
  expect(retryAfterOf({ status, headers, body: "" })).toBe(expected);
});
