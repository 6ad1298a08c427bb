// The reasons for keeping replies out of a remote store, and the message for each.
import { type Access, isPrivate } from "../../base/access.ts";
import type { RemoteContents } from "./layout.ts";
import type { RemoteSettings } from "./settings.ts";

export type WithheldReason = "private" | "loopback" | "purged" | "untraced" | "undeclared";

/** `isPrivate` for an access that was read from a file and not validated. */
export const isRestricted = (access: unknown): access is Access => isPrivate(access as Access);

export const whyWithheld = (reason: WithheldReason, benchmark: string, shown: string): string =>
  ({
    private: `Replies for ${benchmark} stay in this store: it is private or gated, or was when it ran here. If ${shown} may hold such text, set "allow_private: true" under "remote".`,
    loopback: `Replies for ${benchmark} from a loopback URL are not shared, since it names another server on each machine. Give the model a "revision" to share those to come.`,
    purged: `${benchmark} was purged from ${shown}, and this store still has replies from before then. They are not pushed. Purge it here too.`,
    untraced: `Some replies for ${benchmark} are not pushed, since no result says which model gave them. Finish the run that asked for them.`,
    undeclared: `Replies for ${benchmark} are not pushed: this project no longer declares it, so it may have become private. To push them, name it.`,
  })[reason];

/** Gives a warning if a benchmark became private after its replies were pushed. */
export const exposureWarnings = (
  { allowPrivate, shown }: RemoteSettings,
  { name, access }: { readonly name: string; readonly access: unknown },
  { objects }: RemoteContents,
): string[] =>
  isRestricted(access) && !allowPrivate && objects.length > 0
    ? [
        `${name} is ${access}, and ${shown}, which may not hold such text, already has replies for it. "titer store purge --remote" deletes them, here too.`,
      ]
    : [];
