// All that a remote store needs of its storage.
import type * as Effect from "effect/Effect";
import type { InputError } from "../../base/input-error.ts";

export interface Listed {
  /** From the store's root, with slashes. */
  readonly name: string;
  readonly bytes: number;
  /** When the storage took it, by the storage's clock. */
  readonly at: number;
}

export interface Objects {
  /** Everything under a folder, at any depth. */
  readonly list: (folder: string) => Effect.Effect<Listed[], InputError>;
  /** `bytes` is how large it is expected to be, which sets the patience. */
  readonly get: (name: string, bytes?: number) => Effect.Effect<string | undefined, InputError>;
  /** Others see all of it or none. */
  readonly put: (name: string, content: string) => Effect.Effect<void, InputError>;
  readonly remove: (name: string) => Effect.Effect<void, InputError>;
}
