// A stand-in for OpenAI's chat completions that does as little as it can. It prints its port.
//   POST /MILLISECONDS/v1/chat/completions   answers after that long
//   GET /calls                               the calls since it was last asked
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { answerTo, JUDGES_SCORE, verdictOf } from "../replies.ts";

let calls = 0;

const replyTo = (body: string): string => {
  const model = /"model": ?"([^"]*)"/.exec(body)?.[1] ?? "";
  const content = model.startsWith("judge") ? verdictOf(JUDGES_SCORE) : answerTo(Number(/Case (\d+)/.exec(body)?.[1]));
  const tokens = Math.ceil(body.length / 4);
  return JSON.stringify({
    id: `call-${calls++}`,
    object: "chat.completion",
    created: 0,
    model,
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 },
  });
};

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const send = (json: string): void => {
    response.writeHead(200, { "content-type": "application/json", "content-length": json.length }).end(json);
  };
  if (request.url === "/calls") {
    send(`${calls}`);
    calls = 0;
    return;
  }
  const latency = Number.parseInt(request.url?.slice(1) ?? "", 10);
  let body = "";
  request.on("data", (chunk: Buffer) => {
    body += chunk.toString("latin1");
  });
  request.on("end", () => (latency > 0 ? setTimeout(send, latency, replyTo(body)) : send(replyTo(body))));
});

server.listen(0, "127.0.0.1", () => console.log((server.address() as AddressInfo).port));
// The harness holds the other end of standard input, so the server stops when the harness does.
process.stdin.on("end", () => process.exit()).resume();
