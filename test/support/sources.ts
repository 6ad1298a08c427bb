// A project that downloads sources as a command does, and servers that send bytes or drop the connection.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import * as Effect from "effect/Effect";
import tar from "tar-stream";
import { blobPath } from "../../cache/blobs.ts";
import { loadProject } from "../../project/project.ts";
import { sourcesFor } from "../../project/sources.ts";
import { Sources } from "../../stages/download/source.ts";
import { folder, sha256 } from "./folder.ts";
import { loopback } from "./loopback.ts";
import { inStore } from "./store.ts";

export const digest = (bytes: string | Buffer) => `sha256:${sha256(bytes)}`;

export const gitHash = (text: string) =>
  createHash("sha1")
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest("hex");

export const urls = (...list: string[]) => ({ kind: "url", urls: list });

export const untar = async (bytes: Buffer) => {
  const [entries, files] = [tar.extract(), {}];
  entries.end(bytes);
  for await (const entry of entries) files[entry.header.name] = String(await buffer(entry));
  return files;
};

export const serve = async (
  handle: (request: IncomingMessage, response: ServerResponse, url: URL) => unknown,
  tls?,
) => {
  const { server, url, port } = await loopback(() => ({}), tls);
  const seen: IncomingMessage[] = [];
  server.removeAllListeners("request").on("request", (request, response) => {
    seen.push(request);
    handle(request, response, new URL(request.url, url));
  });
  return { url, port, seen };
};

export const sourceOf = (origin, declared?: string) => ({
  origin,
  digest: declared,
  shown: "the data",
  cited: "data",
  place: { file: "benchmark.yaml", line: 3 },
});

export const sourced = (env: Record<string, string> = {}, files = {}) => {
  const dir = folder(files);
  const warnings: string[] = [];
  const command = (use, flags = {}) =>
    inStore(
      dir.path(".titer"),
      Effect.flatMap(loadProject(dir.root, env), (project) =>
        Effect.provide(Effect.flatMap(Sources, use), sourcesFor(project, { offline: false, ...flags })),
      ),
      warnings,
    );
  const pathOf = ({ digest }) => blobPath(dir.path(".titer/blobs"), digest);
  const obtain = (origin, { declared, ...flags }: Record<string, unknown> = {}) =>
    command((sources) => sources.obtain(sourceOf(origin, declared)), flags);
  const content = async (origin, flags?) => readFileSync(pathOf((await obtain(origin, flags)).blob));
  return {
    ...dir,
    env,
    warnings,
    command,
    pathOf,
    obtain,
    text: async (origin, flags?) => String(await content(origin, flags)),
    files: async (origin, flags?) => untar(await content(origin, flags)),
    failure: (origin, flags?) =>
      obtain(origin, flags).then(
        () => "it succeeded",
        (error) => (error._tag === "InputError" ? error.message : Promise.reject(error)),
      ),
    pins: () => JSON.parse(dir.read("titer.lock")).sources,
  };
};
