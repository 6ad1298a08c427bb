// Loads each in-process model when its first request comes, and frees it when the command ends.
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Environment } from "../../base/http/client.ts";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { messageOf } from "../../base/input-error.ts";
import { getOrMake } from "../../base/memo.ts";
import type { Model } from "../model.ts";
import type { Request } from "../request.ts";
import type { Generator } from "./generator.ts";
import { folderOf } from "./model-files.ts";

type Generate = (model: Model, request: Request) => Effect.Effect<RawResponse, CallFailed>;

export const openLocalModels = (env: Environment): Effect.Effect<Generate, never, Scope.Scope> =>
  Effect.gen(function* () {
    const loaded = new Map<string, Promise<Generator>>();
    yield* Effect.addFinalizer(() =>
      Effect.promise(() => Promise.allSettled([...loaded.values()].map(async (each) => (await each).release()))),
    );
    return ({ source }: Model, request: Request): ReturnType<Generate> =>
      Effect.tryPromise({
        try: async (): Promise<RawResponse> => {
          if (source === undefined) throw new Error("it has no files");
          const folder = folderOf(source, env);
          return (
            await getOrMake(loaded, folder, async () => (await import("./generator.ts")).loadGenerator(folder))
          ).answer(request);
        },
        catch: (cause) =>
          new CallFailed({
            kind: "fatal",
            summary: "it failed in this process",
            detail: messageOf(cause),
            advice: "Check its files and the free memory",
          }),
      });
  });
