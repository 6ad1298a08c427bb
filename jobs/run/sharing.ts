// Connects a command to the remote store. It pulls at the first entry that the ledger lacks, and pushes as the command
// ends. So a rerun with no change needs no network, and no call is made before the remote store has been checked.
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import type * as Scope from "effect/Scope";
import { InputError, inputError } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { Ledger, withReplyMethods } from "../../cache/ledger.ts";
import type { Store } from "../../cache/store.ts";
import { openRemote } from "../remote/open.ts";
import { pushNew } from "../remote/push-new.ts";
import { remoteOf } from "../remote/settings.ts";
import { pullWanted, wantedBy } from "../remote/wanted.ts";
import { SharesValues } from "./kept-values.ts";
import type { Session } from "./session.ts";

/** If a machine is lost together with its store, as a Kubernetes pod can be, only this much work is lost. */
const PUSH_EVERY = "5 minutes";

interface SharedResult<A> {
  readonly value: A;
  /** Whether the last push failed. */
  readonly unpushed: boolean;
}

export const sharing = <A, E, R>(
  { project, runs, settings }: Session,
  purpose: "look" | "run",
  job: Effect.Effect<A, E, R>,
): Effect.Effect<SharedResult<A>, E | InputError, Exclude<Exclude<R, Ledger>, Scope.Scope> | Store | Warnings> =>
  Effect.gen(function* () {
    const configured = yield* remoteOf(project);
    const context = yield* Effect.context<Store | Warnings | Scope.Scope>();
    const ledger = yield* Ledger;
    const [wanted, writes] = [wantedBy(runs), purpose === "run" && !configured.readOnly];
    const connect = Effect.provide(openRemote(configured, settings.env, writes ? "write" : "read"), context);

    const pull = Effect.flatMap(connect, (remote) => pullWanted(remote, wanted)).pipe(
      Effect.catchIf(
        (error) => error instanceof InputError,
        (error) =>
          purpose === "look"
            ? warn(`${error.message} Until then, replies that only it has count as needed.`)
            : inputError(error.place, error.problem, `${error.fix} No call was made.`),
      ),
      Effect.provide(context),
    );
    const pulled = yield* Effect.cached(pull);
    let [hasPulled, hasRecorded, unpushed] = [false, false, false];
    const findEntry: typeof ledger.findEntry = (kind, key) =>
      Effect.gen(function* () {
        const [wasPulled, entry] = [hasPulled, yield* ledger.findEntry(kind, key)];
        if (entry !== undefined || wasPulled) return entry;
        yield* pulled;
        hasPulled = true;
        return yield* ledger.findEntry(kind, key);
      });
    // The gateway asks for all of a key's entries only if the first is of no use, and another store may have a better one.
    const findEntries: typeof ledger.findEntries = (kind, key) =>
      Effect.flatMap(pulled, () => ledger.findEntries(kind, key));
    const recordEntry: typeof ledger.recordEntry = (...given) => {
      hasRecorded = true;
      return ledger.recordEntry(...given);
    };
    const work = job.pipe(
      Effect.provideService(Ledger, withReplyMethods({ ...ledger, findEntry, findEntries, recordEntry })),
      Effect.provideService(SharesValues, writes),
    );
    if (!writes) return { value: yield* work, unpushed };

    const push = pushNew(connect, wanted, JSON.stringify([configured.place, configured.allowPrivate]));
    const finalPush = Effect.catchAll(push, ({ message }) => {
      unpushed = true;
      return warn(
        `Replies were not pushed: ${message} This store keeps them, and the next run or "titer store push" sends them.`,
      );
    });
    const periodicPush = Effect.forever(Effect.delay(Effect.ignore(push), PUSH_EVERY));
    const value = yield* Effect.scoped(Effect.andThen(Effect.forkScoped(periodicPush), work)).pipe(
      Effect.onExit((exit) => (Exit.isSuccess(exit) || hasRecorded ? finalPush : Effect.void)),
    );
    return { value, unpushed };
  }).pipe(Effect.scoped);
