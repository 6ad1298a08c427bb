// A model's folder: where it is, and the digest of the files that shape its replies.
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { hasSettled, signatureOf } from "../../base/file-reading.ts";
import type { Environment } from "../../base/http/client.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { readChecked, writeChecked } from "../../cache/checksum.ts";
import { digestOf, digestOfJson, hexOf } from "../../cache/digest.ts";
import { pathInMirror } from "../hugging-face.ts";
import type { WeightsSource } from "../model.ts";

const NEEDED_FILES = ["config.json", "tokenizer.json"];
export const OPTIONAL_FILES = ["tokenizer_config.json", "generation_config.json", "chat_template.jinja"];
/** Names the repository and the commit of a download. Titer writes it, so it is not in the folder's digest. */
export const ORIGIN_FILE = "origin.txt";

export const isWeightsFile = (name: string): boolean => /^model(-\d+-of-\d+)?\.safetensors$/.test(name);

/** Weights are public and large, so all of a user's projects share them. */
const modelsHome = (env: Environment): string =>
  env.TITER_MODELS || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "titer", "models");

export const folderOf = (source: WeightsSource, env: Environment): string => {
  if ("folder" in source) return source.folder;
  const { repository, revision } = source;
  return env.TITER_MIRROR
    ? join(env.TITER_MIRROR, pathInMirror("model", repository, revision))
    : join(modelsHome(env), repository, encodeURIComponent(revision));
};

/**
 * Hashing gigabytes at each run would be slow, so the digest is remembered for as long as the file's size, times and
 * inode stay the same.
 */
export const rememberedDigest = (path: string, env: Environment): string => {
  const stats = statSync(path, { bigint: true });
  const folder = join(modelsHome(env), ".digests");
  const note = join(folder, `${hexOf(digestOf(`${path} ${signatureOf(stats)}`))}.checked`);
  const remembered = readChecked(note);
  if (remembered !== undefined) return remembered;
  const settled = hasSettled(stats, Date.now());
  const digest = digestOfFile(path);
  try {
    mkdirSync(folder, { recursive: true });
    if (settled) writeChecked(note, digest);
  } catch {
    // If the digest can't be saved, the file is only hashed again next time.
  }
  return digest;
};

/** Throws if a needed file is missing. */
export const digestOfFolder = (folder: string, env: Environment): string => {
  const names = readdirSync(folder).filter(
    (name) => isWeightsFile(name) || [...NEEDED_FILES, ...OPTIONAL_FILES].includes(name),
  );
  const missing = names.some(isWeightsFile) ? NEEDED_FILES.find((name) => !names.includes(name)) : "model.safetensors";
  if (missing) throw new Error(`it has no ${missing}`);
  return digestOfJson(Object.fromEntries(names.map((name) => [name, rememberedDigest(join(folder, name), env)])));
};
