import type { ServerResponse } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { follow } from "../../../base/http/get.ts";
import { digest, serve, sourced, urls } from "../../support/sources.ts";

const DATA = "0123456789";

const cut = (response, headers = {}, text = DATA) =>
  response.writeHead(200, { "content-length": 10, ...headers }).write(text.slice(0, 4), () => response.socket.end());

const rest = (response, etag = '"v1"', text = DATA) =>
  response.writeHead(206, { etag, "content-range": "bytes 4-9/10" }).end(text.slice(4));

/** Answers each request in turn, and every later one as the last. */
const inTurn = async (...answers) => {
  const server = await serve((_, response) => (answers[server.seen.length - 1] ?? answers.at(-1))(response));
  return {
    ...server,
    source: urls(`${server.url}/data`),
    ranges: () => server.seen.map(({ headers }) => headers.range),
  };
};

const tagged = (response) => cut(response, { etag: '"v1"' });
const whole = (response) => response.end(DATA);

test("a download that breaks off carries on from there", async () => {
  const [server, project] = [await inTurn(tagged, rest), sourced()];
  expect(await project.text(server.source)).toBe(DATA);
  expect(server.seen[1].headers).toMatchObject({ range: "bytes=4-", "if-range": '"v1"' });
  expect(project.filesUnder(".titer/partials")).toEqual([]);
});

test.each([
  ["ignores Range", [tagged, whole], [undefined, "bytes=4-"]],
  ["has no validator", [cut, whole], [undefined, undefined]],
  ["has a weak tag", [(r) => cut(r, { etag: 'W/"v1"' }), whole], [undefined, undefined]],
  ["refuses the range", [tagged, (r) => r.writeHead(416).end(), whole], [undefined, "bytes=4-", undefined]],
  [
    "ignores If-Range",
    [(r) => cut(r, { etag: '"v0"' }, "old bytes!"), rest, whole],
    [undefined, "bytes=4-", undefined],
  ],
])("a server that %s gives the right bytes", async (_, answers, ranges) => {
  const server = await inTurn(...answers);
  expect([await sourced().text(server.source), server.ranges()]).toEqual([DATA, ranges]);
});

test("the next command carries on, unless gc came between", async () => {
  const gone = (response) => response.writeHead(404).end();
  const [server, project] = [await inTurn(tagged, gone, rest, tagged, gone), sourced()];
  expect(await project.failure(server.source)).toContain("HTTP 404");
  expect(await project.text(server.source)).toBe(DATA);
  await project.failure(server.source, { updateSources: true });
  expect(project.filesUnder(".titer/partials")).toHaveLength(2);
  await project.titer(["store", "gc"]);
  expect(project.filesUnder(".titer/partials")).toEqual([]);
});

test("two commands at once never share an unfinished file", async () => {
  const project = sourced();
  let slow: ServerResponse;
  const hold = (response) => {
    slow = response.writeHead(200, { etag: '"v1"', "content-length": 10 });
    slow.write("0123");
  };
  const server = await inTurn(hold, whole);
  const first = project.text(server.source);
  await expect
    .poll(() => project.filesUnder(".").some((name) => name.endsWith("body") && project.read(name) === "0123"))
    .toBe(true);
  expect(await project.text(server.source)).toBe(DATA);
  slow.end("456789");
  expect([await first, server.ranges()]).toEqual([DATA, [undefined, undefined]]);
});

test("a busy server is asked again, five times at most, and not if it wants a long wait", async () => {
  const busy = (seconds) => (response) => response.writeHead(503, { "retry-after": seconds }).end();
  const [brief, down, long] = [await inTurn(busy(0), whole), await inTurn(busy(0)), await inTurn(busy(600))];
  expect(await sourced().text(brief.source)).toBe(DATA);
  expect([await sourced().failure(down.source), down.seen.length]).toEqual([expect.stringContaining("HTTP 503"), 5]);
  expect([await sourced().failure(long.source), long.seen.length]).toEqual([
    expect.stringContaining("in 10 minutes"),
    1,
  ]);
});

test("a content encoding is undone, but not a .gz file's own", async () => {
  for (const [encoding, encode] of [
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
  ]) {
    const server = await inTurn((response) =>
      response.writeHead(200, { "content-encoding": encoding }).end(encode(DATA)),
    );
    expect(await sourced().text(server.source)).toBe(DATA);
    if (encoding === "gzip")
      expect((await sourced().obtain(urls(`${server.url}/a.gz`))).blob.digest).toBe(digest(gzipSync(DATA)));
  }
});

test.each([
  ["declared", (response) => response.end("x".repeat(2000))],
  ["streamed", (response) => response.write("x".repeat(2000))],
  ["decoded", (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("x".repeat(2000)))],
])("a %s size over the limit is refused", async (_, answer) => {
  const { source } = await inTurn(answer);
  expect(await sourced({ TITER_MAX_DOWNLOAD_GB: "0.000001" }).failure(source)).toContain("it is over 1.0 kB");
});

test("a web page is never pinned, and data is not judged by its content type", async () => {
  const page = "\ufeff\n<!-- sign in -->\n<!DOCTYPE html><html></html>";
  const server = await inTurn(
    (r) => r.end(page),
    (r) => r.writeHead(200, { "content-type": "text/html" }).end("<note>a</note>"),
  );
  const project = sourced();
  expect(await project.failure(server.source)).toContain("it is a web page, not data");
  expect(await project.text(server.source)).toBe("<note>a</note>");
});

test("a URL's password goes to its own origin alone", async () => {
  const other = await inTurn(whole);
  const server = await inTurn((response) => response.writeHead(302, { location: other.url }).end());
  const project = sourced();
  expect(await project.text(urls(`http://me:p%40ss@127.0.0.1:${server.port}/a`))).toBe(DATA);
  expect([server, other].map(({ seen }) => seen[0].headers.authorization)).toEqual([
    `Basic ${btoa("me:p@ss")}`,
    undefined,
  ]);
  expect(project.read("titer.lock") + project.warnings).not.toContain("me:");
});

test("a redirect from https to http is not followed", async () => {
  const http = () => Effect.succeed({ status: 302, headers: { location: "http://127.0.0.1/" }, body: "" });
  const failure = await Effect.runPromise(
    Effect.flip(follow(http, { url: new URL("https://127.0.0.1/"), headers: {} }, undefined)),
  );
  expect(failure.summary).toContain("not https");
});
