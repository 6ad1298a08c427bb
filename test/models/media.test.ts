import * as Effect from "effect/Effect";
import { describe, expect, test } from "vitest";
import { Gateway, newGateway } from "../../models/gateway.ts";
import { mediaTypeOf } from "../../models/media.ts";
import { Tally } from "../../models/money/tally.ts";
import { likelyInput, mostTokens } from "../../models/money/tokens.ts";
import { oversize } from "../../models/oversize.ts";
import { PROTOCOLS } from "../../models/protocols.ts";
import { requestFor, targetOf } from "../../models/request.ts";
import { folder } from "../support/folder.ts";
import { loopback } from "../support/loopback.ts";
import { CONVERSATION, SUCCESSES } from "../support/providers.ts";
import { inStore } from "../support/store.ts";

const APIS = Object.keys(PROTOCOLS);
const before = [{ role: "system", content: "Be brief." }, ...CONVERSATION.turns];

const request = (api, media, { prompt = "5 µg?", wireName = "m:1" } = {}) => {
  const model = { api, wireName, extraBody: {}, endpoint: { revision: "r1" } };
  const target = targetOf(model, { maxTokens: 1, temperature: 0, stop: [], completions: 1 });
  return requestFor(target, { before, prompt, media }, { trial: 0, attempt: 0 });
};

const file = (type: string, bytes = 3) => ({ type, data: Buffer.alloc(bytes, 1).toString("base64") });

const box = (brand: string) => `\0\0\0\x18ftyp${brand}`;
const ebml = (kind: string) =>
  `\x1aE\xdf\xa3${String.fromCharCode(0x83 + kind.length)}B\x82${String.fromCharCode(0x80 + kind.length)}${kind}`;
const png = (chunk: string) => `\x89PNG\r\n\x1a\n\0\0\0\rIHDR${"\0".repeat(17)}\0\0\0\0${chunk}`;

const HEADERS = [
  ["image/png", png("IDAT")],
  ["image/png", png("acTL")],
  ["image/jpeg", "\xff\xd8\xff\xe0"],
  ["image/gif", "GIF89a"],
  ["image/webp", "RIFF\0\0\0\0WEBP"],
  ["image/heic", box("heic")],
  ["image/heif", box("mif1")],
  ["image/bmp", "BM"],
  ["audio/wav", "RIFF\0\0\0\0WAVE"],
  ["audio/mpeg", "\xff\xfb\x90\0"],
  ["audio/aac", "\xff\xf1"],
  ["audio/flac", "fLaC"],
  ["audio/ogg", `OggS${"\0".repeat(24)}OpusHead`],
  ["audio/ogg", `OggS${"\0".repeat(24)}\x01vorbis`],
  ["audio/mp4", box("M4A ")],
  ["video/mp4", box("isom")],
  ["video/mp4", box("M4V ")],
  ["video/quicktime", box("qt  ")],
  ["video/3gpp", box("3gp4")],
  ["video/webm", ebml("webm")],
  ["video/x-matroska", ebml("matroska")],
  ["video/mpeg", "\0\0\x01\xba\x44"],
  ["video/x-flv", "FLV\x01"],
];

describe("a file's type", () => {
  test.each([...HEADERS, [undefined, "%PDF-1.7"], [undefined, "<svg/>"], [undefined, `${"\0".repeat(128)}DICM`]])(
    "is %s for %j",
    async (type, header) => expect(await mediaTypeOf(Buffer.from(header.padEnd(200, "\0"), "latin1"))).toBe(type),
  );

  test("is found or not, without an error, wherever the file ends", async () => {
    for (const [, header] of HEADERS)
      for (let end = 0; end < header.length; end++) await mediaTypeOf(Buffer.from(header.slice(0, end), "latin1"));
  });

  test("is spelled as the protocols spell it", () =>
    expect(HEADERS.map(([type]) => type)).toEqual(
      expect.arrayContaining(APIS.flatMap((api) => PROTOCOLS[api].takes ?? [])),
    ));
});

// If this fails, the change would make every user pay for their calls again.
test("golden requests with media", () => {
  const golden = APIS.filter((api) => PROTOCOLS[api].takes).map((api) => {
    // Sorted, so that the order of `takes` is free to change.
    const { route, body, key } = request(
      api,
      PROTOCOLS[api].takes.toSorted().map((type) => file(type)),
    );
    return `${api}\n${route}\n${body}\n${key}\n`;
  });
  return expect(golden.join("\n")).toMatchFileSnapshot("../fixtures/golden-media-requests.txt");
});

test.each(APIS)("%s sends the same for an empty list as for none, and never drops a file", (api) => {
  expect(request(api, []).key).toBe(request(api, undefined).key);
  expect(() => request(api, [file("image/tiff")])).toThrow("can't send image/tiff");
});

test.each(["openai-completions", "huggingface", "built-in"])("%s takes no media", (api) =>
  expect(() => request(api, [file("image/png")])).toThrow(),
);

test("a blank prompt is not sent as a part", () =>
  expect(
    JSON.parse(request("anthropic-messages", [file("image/png")], { prompt: "\n" }).body).messages.at(-1).content,
  ).toMatchObject([{ type: "image" }]));

describe("tokens", () => {
  const added = (media, wireName = "m") => {
    const [plain, full] = [[], media].map((files) => request("gemini", files, { wireName }));
    return { likely: likelyInput(full) - likelyInput(plain), most: mostTokens(full).input - mostTokens(plain).input };
  };

  test("of an image don't grow with its bytes", () => {
    expect(added([file("image/png", 5e6)])).toEqual(added([file("image/png", 90)]));
    expect(added([file("image/png", 5e6)]).most).toBeLessThan(17_000);
    expect(added([file("image/png")], "gpt-4o-mini").most).toBeGreaterThan(2833 + 8 * 5667);
  });

  test.each([
    ["audio/wav", 32_000, 8_000, 32],
    ["audio/ogg", 16_000, 750, 32],
    ["video/mp4", 125_000, 4_000, 300],
  ])("of %s follow its length", (type, usualBytes, leanBytes, perSecond) => {
    expect(added([file(type, 60 * usualBytes)]).likely).toBe(60 * perSecond);
    expect(added([file(type, 1200 * leanBytes)]).most).toBeGreaterThan(1200 * perSecond);
  });
});

test.each([
  ["anthropic-messages", 413, "Request exceeds the maximum allowed number of bytes.", true],
  ["anthropic-messages", 400, "image exceeds 5 MB maximum: 7000000 bytes > 5242880 bytes", true],
  ["openai-chat", 413, "The input is too long for the context.", true],
  ["gemini", 400, "Request payload size exceeds the limit: 20971520 bytes.", true],
  ["bedrock-converse", 400, "Input is too long for requested model.", true],
  ["anthropic-messages", 400, "prompt is too long: 213462 tokens > 200000 maximum", false],
  ["openai-chat", 400, "This model's maximum context length is 4096 tokens.", false],
  ["openai-chat", 429, "Request too large for this model on tokens per min.", false],
  ["openai-chat", 401, "Bad key.", false],
])("%s %i %j is about the size of the media: %s", (api, status, message, expected) =>
  expect(oversize(PROTOCOLS[api], { status, body: JSON.stringify({ error: { message } }) })?.kind).toBe(
    expected ? "rejected" : undefined,
  ),
);

test("under a cap of ten cents, a 5 MB image is sent, and is not recorded until the server takes it", async () => {
  const api = "openai-chat";
  const responses = [{ status: 413, body: { message: "Input is too long." } }, { body: SUCCESSES[api]("yes") }];
  const server = await loopback(() => responses.shift());
  const model = {
    name: "m",
    api,
    endpoint: { base_url: server.url },
    price: { input: 3, output: 15 },
    connection: { baseUrl: server.url, headers: {} },
  };
  const options = { dryRun: false, offline: false, concurrency: 1, batch: false, maxCost: 0.1, env: {} };
  const ask = Effect.flatMap(Gateway, ({ callerFor }) =>
    callerFor(model, { benchmark: "b", access: "public" }, new Tally()).ask(request(api, [file("image/png", 5e6)])),
  ).pipe(Effect.provide(newGateway(options)));
  const [store, warnings] = [folder().path("store"), []];
  expect(await inStore(store, ask, warnings)).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining("Use smaller media files")]);
  expect(await inStore(store, ask)).toMatchObject({ text: "yes" });
  expect(await inStore(store, ask)).toMatchObject({ text: "yes" });
  expect(server.seen).toHaveLength(2);
});
