// SHA-256 digests. Each use of a digest has its own branded type, so that one can't be passed for another.
import { createHash, type Hash, hash } from "node:crypto";
import canonicalize from "canonicalize";
import type * as Brand from "effect/Brand";
import { isJson, type Json } from "../base/json.ts";

export type Digest = `sha256:${string}`;
export type BlobDigest = Digest & Brand.Brand<"BlobDigest">;
export type ActionKey = Digest & Brand.Brand<"ActionKey">;
export type RequestKey = Digest & Brand.Brand<"RequestKey">;

export const hasher = (): Hash => createHash("sha256");

/** Gives the digest of all that was fed to a `hasher()`. */
export const finish = (fed: Hash): Digest => `sha256:${fed.digest("hex")}`;

export const digestOf = (bytes: string | Uint8Array): Digest => `sha256:${hash("sha256", bytes)}`;

/** In hex. It names nothing, and only serves to draw random numbers as Python does. */
export const sha512Of = (text: string): string => hash("sha512", text);

export const hexOf = (digest: string): string => digest.slice("sha256:".length);

export const shortId = (digest: string): string => hexOf(digest).slice(0, 12);

/** Cuts each digest in a sentence to a length that people can compare by eye. */
export const withShortDigests = (text: string): string => text.replace(/(sha256:[0-9a-f]{12})[0-9a-f]{52}/g, "$1");

/** Serialises by RFC 8785, so that the order of an object's keys doesn't change the text. */
export const canonicalJson = (value: Json): string => {
  const text = isJson(value) ? canonicalize(value) : undefined;
  if (text === undefined) throw new TypeError("Only plain JSON can be hashed: two other values could share a digest.");
  return text;
};

export const digestOfJson = (value: Json): Digest => digestOf(canonicalJson(value));
