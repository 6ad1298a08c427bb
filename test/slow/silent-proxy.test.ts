import { expect, test } from "vitest";
import { loopback } from "../support/loopback.ts";
import { studyOf } from "../support/providers.ts";

test("a proxy that accepts and never answers ends the run, with a time-out that names it", async () => {
  const proxy = await loopback(() => ({}));
  proxy.server.on("connect", (_, socket) =>
    socket
      .on("error", () => {})
      .on("end", socket.end)
      .resume(),
  );
  const project = await studyOf({ api: "openai-chat", base_url: "https://llm.hospital.test" });
  expect((await project.report({ env: { HTTPS_PROXY: proxy.url } })).warnings).toEqual([
    expect.stringMatching(`the proxy 127.0.0.1:${proxy.port} timed out.*No more calls`),
  ]);
}, 60_000);
