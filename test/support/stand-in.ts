// A mock model: a real chat-completions server on loopback, which answers as a test says and records every call.
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface Call {
  url: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: Record<string, unknown>;
  model: string;
  prompt: string;
  /** How many calls with the same bytes came before. */
  repeat: number;
}

export interface Answer {
  text?: string | null;
  finish?: string;
  served?: string;
  status?: number;
  headers?: Record<string, string>;
  /** Replaces the whole body. */
  body?: unknown;
  /** Drops the connection half way through the body. */
  cut?: boolean;
}

export type Behaviour = (call: Call) => string | Answer | Promise<string | Answer>;

export const verdict = (accuracy: unknown, clarity: unknown = accuracy) =>
  JSON.stringify({ accuracy: { score: accuracy, explanation: "a" }, clarity: { score: clarity, explanation: "c" } });

/** Judges give 4s, and any other model says yes. */
export const agreeable: Behaviour = ({ model }) => (model.startsWith("judge") ? verdict(4) : "yes");

export const standIn = async (behaviour: Behaviour = agreeable) => {
  const seen = new Map<string, number>();
  let inFlight = 0;
  let taken = 0;
  const server = createServer(async (request, response) => {
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of request) chunks.push(chunk);
    } catch {
      return;
    }
    const raw = Buffer.concat(chunks).toString();
    const body = JSON.parse(raw);
    const repeat = seen.get(raw) ?? 0;
    seen.set(raw, repeat + 1);
    const call = {
      url: request.url ?? "",
      headers: request.headers,
      raw,
      body,
      model: body.model,
      prompt: body.messages?.at(-1).content ?? body.input,
      repeat,
    };
    handle.calls.push(call);
    handle.mostInFlight = Math.max(handle.mostInFlight, ++inFlight);
    const given = await handle.behaviour(call);
    inFlight--;
    const answer: Answer = typeof given === "string" ? { text: given } : given;
    const content = answer.body ?? {
      id: `chatcmpl-${Math.random()}`,
      object: "chat.completion",
      created: Date.now(),
      model: answer.served ?? call.model,
      choices: [
        { index: 0, finish_reason: answer.finish ?? "stop", message: { role: "assistant", content: answer.text } },
      ],
      usage: { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 },
    };
    const text = typeof content === "string" ? content : JSON.stringify(content);
    response.writeHead(answer.status ?? 200, {
      "content-type": "application/json",
      "content-length": Buffer.byteLength(text),
      ...answer.headers,
    });
    if (answer.cut) response.write(text.slice(0, 20), () => response.destroy());
    else response.end(text);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const handle = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    behaviour,
    calls: [] as Call[],
    mostInFlight: 0,
    /** The calls since the last time this was asked. */
    take: () => {
      const fresh = handle.calls.slice(taken);
      taken = handle.calls.length;
      return fresh;
    },
    /** For a test that sends more than memory could remember. */
    forget: () => {
      handle.calls.length = 0;
      seen.clear();
    },
    stop: () =>
      new Promise<void>((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
  onTestFinished(handle.stop);
  return handle;
};

export const countByModel = (calls: Call[]) => {
  const counts: Record<string, number> = {};
  for (const { model } of calls) counts[model] = (counts[model] ?? 0) + 1;
  return counts;
};
