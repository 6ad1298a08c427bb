// Turns an address that a user has pasted, such as a link to GitHub or to the Hub, into a remote source.
import { unescape as percentDecoded } from "node:querystring";
import type { Remote } from "./source.ts";

const github = (repository: string, revision: string | undefined, path: string): Remote => ({
  kind: "github",
  repository: repository.replace(/\.git$/, ""),
  revision,
  path,
  files: undefined,
});

const dataset = (repository: string, revision?: string, config?: string, split = ""): Remote => ({
  kind: "huggingface",
  repository,
  revision,
  config,
  split,
});

type AddressParser = (parts: readonly string[], url: URL) => Remote | undefined;

/** A link doesn't show where a branch's name ends, so the name is assumed to have no slash. */
const onGithub: AddressParser = ([owner, name, view, ...rest]) => {
  if (name === undefined) return undefined;
  if (view === undefined) return github(`${owner}/${name}`, undefined, "");
  const [revision, ...path] = rest[0] === "refs" ? rest.slice(2) : rest;
  return ["tree", "blob", "raw"].includes(view) ? github(`${owner}/${name}`, revision, path.join("/")) : undefined;
};

const onHub: AddressParser = ([section, ...parts], url) => {
  if (section !== "datasets" || parts.length === 0) return undefined;
  // The oldest datasets have no owner.
  const length = /^(viewer|tree|blob|resolve)$/.test(parts[1] ?? "") ? 1 : 2;
  const [repository, [view, first, second]] = [parts.slice(0, length).join("/"), parts.slice(length)];
  if (view === "blob") return { kind: "url", urls: [url.href.replace("/blob/", "/resolve/")] };
  if (view === "resolve" || view === "raw") return undefined;
  if (view === "viewer") return dataset(repository, undefined, first, second);
  return dataset(repository, view === "tree" ? first : undefined);
};

const onDrive: AddressParser = (parts, { searchParams }) => {
  const id = parts[0] === "file" && parts.includes("d") ? parts[parts.indexOf("d") + 1] : searchParams.get("id");
  return id ? { kind: "google_drive", id } : undefined;
};

const onCodalab: AddressParser = (parts) => {
  const [, bundle, path = ""] =
    /^(?:rest\/)?bundles\/(0x[0-9a-f]{32})(?:\/contents\/blob\/?(.*))?$/.exec(parts.join("/")) ?? [];
  return bundle === undefined ? undefined : { kind: "codalab", bundle, path };
};

const PARSERS = new Map([
  ["github.com", onGithub],
  ["huggingface.co", onHub],
  ["hf.co", onHub],
  ["drive.google.com", onDrive],
  ["drive.usercontent.google.com", onDrive],
  ["worksheets.codalab.org", onCodalab],
]);

/** Gives `undefined` for a local path. */
export const remoteFrom = (typed: string): Remote | undefined => {
  const text = typed.trim();
  const [, repository, revision, path = ""] = /^github:([^/@]+\/[^/@]+)(?:@([^/]+))?(?:\/(.*?))?\/*$/.exec(text) ?? [];
  if (repository !== undefined) return github(repository, revision, path);
  const [, name, at, config, split] =
    /^(?:hf|huggingface):(?:\/\/datasets\/)?([^/@]+(?:\/[^/@]+)?)(?:@([^/]+))?(?:\/([^/]+))?(?:\/([^/]+))?\/?$/.exec(
      text,
    ) ?? [];
  if (name !== undefined) return dataset(name, at, config, split);

  const address = PARSERS.has(text.split("/")[0] ?? "") ? `https://${text}` : text;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  const parts = url.pathname
    .split("/")
    .filter(Boolean)
    .map((part) => percentDecoded(part));
  return PARSERS.get(url.host.replace(/^www\./, ""))?.(parts, url) ?? { kind: "url", urls: [address] };
};
