// The four operations that a remote store needs from its storage, which is a folder or an S3 bucket.
import type * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";

export interface ListedObject {
  /** The path from the remote store's root, with forward slashes. */
  readonly name: string;
  readonly bytes: number;
  /** When it was stored, by the storage's clock. */
  readonly at: number;
}

export interface ObjectStorage {
  /** Everything under a folder, at any depth. */
  readonly list: (folder: string) => Effect.Effect<ListedObject[], InputError>;
  /** Gives undefined if there is no such object. `bytes` is its expected size, which sets the timeout. */
  readonly get: (name: string, bytes?: number) => Effect.Effect<string | undefined, InputError>;
  /** The write is atomic: others see all of the object or none of it. */
  readonly put: (name: string, content: string) => Effect.Effect<void, InputError>;
  readonly remove: (name: string) => Effect.Effect<void, InputError>;
}
