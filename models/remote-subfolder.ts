// Chooses the subfolder of a remote store that a model's replies go in, so that a run fetches only its own models'
// replies. A ledger line stores it as `shelf`.
import { digestOfJson, hexOf } from "../cache/digest.ts";
import type { Endpoint } from "./model.ts";

/**
 * Marks replies from a loopback URL. They are never shared, because such a URL names a different server on each
 * machine.
 */
export const LOOPBACK = "loopback";

const THIS_MACHINE = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;

const isLoopback = (url: string): boolean => !URL.canParse(url) || THIS_MACHINE.test(new URL(url).hostname);

/**
 * One URL can serve many models, so the model's name counts too. Without `wireName`, it gives the subfolder for replies
 * that are known only by their endpoint.
 */
export const remoteSubfolderOf = (endpoint: Endpoint, wireName?: string): string => {
  if ("base_url" in endpoint && isLoopback(endpoint.base_url)) return LOOPBACK;
  const model = "base_url" in endpoint ? (wireName ?? null) : null;
  return hexOf(digestOfJson({ endpoint, model })).slice(0, 12);
};
