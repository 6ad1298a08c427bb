// Runs a write to one of the user's files or folders, so that a failure names the path and says what to check.
import type * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/input-error.ts";
import { type UserFile, unwritable } from "../base/user-file.ts";

export const writing = <A>(file: UserFile, action: () => A): Effect.Effect<Awaited<A>, InputError> =>
  attempt(action, (cause) => unwritable(file, cause));
