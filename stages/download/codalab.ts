// Fetches a public bundle from CodaLab Worksheets, or a file or folder in one.
import { join, posix } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { HttpResponse } from "../../base/http/client.ts";
import { type CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { baseUrl, encodedPath } from "../../base/http/get.ts";
import { type Blob, Blobs } from "../../cache/blobs.ts";
import { type PackMember, packOnce } from "../../cache/pack.ts";
import { byteLimit, decoded, maxDownloadBytes } from "./downloader.ts";
import type { Fetcher, Fetching, RemoteOf } from "./fetcher.ts";
import { isClutter } from "./local-files.ts";
import { copyIn, findInMirror } from "./mirror.ts";
import { packOf } from "./repository.ts";
import { requireData } from "./url.ts";

const HOST = "worksheets.codalab.org";

const routeOf = ({ bundle, path }: RemoteOf<"codalab">): string => `rest/bundles/${bundle}/contents/blob/${path}`;

/** MedHELM's maintainers keep a copy of MedDialog's test files, because CodaLab's certificate has lapsed before. */
const MED_DIALOG = {
  bundle: "0x82f0c47f6d3e4462ae9ef8ea39eebe64",
  paths: ["healthcaremagic/test.json", "icliniq/test.json"],
  copy: "https://raw.githubusercontent.com/PacificAI/medhelm/d300eaea55c36fee57102521c19252ca099e9dd9/src/helm/benchmark/scenarios/data/med_dialog",
};

/**
 * The URLs of known copies of a file. They are listed here and not in the catalog's entry, so that the source keeps its
 * name in manifests and lock files.
 */
export const copiesOf = ({ bundle, path }: RemoteOf<"codalab">): string[] =>
  bundle === MED_DIALOG.bundle && MED_DIALOG.paths.includes(path) ? [`${MED_DIALOG.copy}/${path}`] : [];

const explain = ({ status }: HttpResponse): CallFailed | undefined => {
  if (status === 404) return fatalFailure("CodaLab has no such bundle or path", 'Check its whole id, and "path"');
  return status === 401 || status === 403
    ? fatalFailure("it is not public", 'Download it, and give its "path"')
    : undefined;
};

/**
 * CodaLab makes a new archive of a folder for each request, with its disk's order, times and owners. Those bytes
 * change, so the files are packed again in a form that can be pinned.
 */
const repacked = (archive: Blob, maxBytes: number): Fetching<Blob> =>
  Effect.gen(function* () {
    const blobs = yield* Blobs;
    const { extract } = (yield* Effect.promise(() => import("tar-stream"))).default;
    const damaged = (): CallFailed => fatalFailure("the folder's archive arrived damaged");
    const entries = extract();
    pipeline(decoded(yield* blobs.verifiedPath(archive), createGunzip()), entries, () => undefined);
    const [members, limit] = [new Map<string, PackMember>(), byteLimit(maxBytes)];
    yield* Stream.runForEach(Stream.fromAsyncIterable(entries, damaged), (entry) =>
      Effect.gen(function* () {
        const name = posix.normalize(entry.header.name);
        const content = limit(Stream.fromAsyncIterable(entry as AsyncIterable<Buffer>, damaged));
        const isWanted = entry.header.type === "file" && !isClutter(name);
        // Tar stores a file once, and its other names as hard links.
        const linked =
          entry.header.type === "link" ? members.get(posix.normalize(entry.header.linkname ?? "")) : undefined;
        if (isWanted) members.set(name, { name, blob: yield* blobs.put(content) });
        else yield* Stream.runDrain(content);
        if (linked !== undefined && !isClutter(name)) members.set(name, { name, blob: linked.blob });
      }),
    );
    return members.size === 0 ? yield* fatalFailure("it is empty") : yield* packOnce([...members.values()]);
  });

export const codalab: Fetcher<"codalab"> = {
  fromNetwork: (remote, { env, download }, expected) =>
    Effect.gen(function* () {
      const url = `${baseUrl(env.CODALAB_URL, `https://${HOST}`)}/${encodedPath(routeOf(remote))}`;
      const { blob, response } = yield* download({ url, explain });
      const isFolder = response.hops.some(({ headers }) => headers?.["target-type"] === "directory");
      return isFolder ? { blob: yield* repacked(blob, maxDownloadBytes(env)) } : yield* requireData(blob, expected);
    }),
  fromMirror: (remote, mirror, expected) =>
    Effect.gen(function* () {
      const { path, names } = yield* findInMirror(mirror, [`${HOST}/${routeOf(remote)}`]);
      if (names === undefined) return yield* requireData(yield* copyIn(path), expected);
      return { blob: yield* packOf(yield* names, (name) => copyIn(join(path, name))) };
    }),
};
