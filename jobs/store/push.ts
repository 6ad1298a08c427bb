// `titer store push`: sends the remote store every reply that it lacks and is allowed to hold.
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { inputError } from "../../base/errors.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import { ledgerReadError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { segmentsOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { entriesBySegment } from "../../cache/ledger-index.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { openRemote } from "../remote/open.ts";
import { resultsIn } from "../remote/outgoing.ts";
import { pushBenchmark } from "../remote/push.ts";
import { remoteOf } from "../remote/settings.ts";
import { type WithheldReason, whyWithheld } from "../remote/withheld.ts";
import { declaredBenchmarks } from "./declared-benchmarks.ts";
import { inExistingStore } from "./existing.ts";

export interface Transferred {
  readonly remote: string;
  readonly replies: number;
  readonly bytes: number;
}

export interface Pushed extends Transferred {
  readonly withheld: readonly {
    readonly benchmark: string;
    readonly replies: number;
    readonly reason: string;
    readonly why: string;
  }[];
}

/** With no names, it pushes every benchmark that the project declares. */
export const push = (project: Project, named: readonly string[]): Job<Pushed> =>
  Effect.flatMap(remoteOf(project), (settings) =>
    inExistingStore(
      project,
      Effect.gen(function* () {
        const [folder, index, ledger] = yield* Effect.all([StoreFolder, Index, Ledger]);
        yield* ledger.refresh;
        const { counts, ...sources } = yield* attempt(
          () => ({
            counts: entriesBySegment(index),
            segments: segmentsOf(folder),
            results: resultsIn(folder),
          }),
          ledgerReadError,
        );
        const owners = [...sources.segments.map(({ header }) => header), ...sources.results].map(
          (each) => each?.benchmark,
        );
        const names = [...new Set(owners.filter((name) => typeof name === "string"))].sort();
        const unknown = named.find((name) => !names.includes(name));
        if (unknown !== undefined)
          return yield* inputError(
            {},
            `the store has no benchmark ${quoted(unknown)}.`,
            names.length > 0 ? suggestion(unknown, names) : "Run it first.",
          );
        const declared = yield* declaredBenchmarks(project, (name) => names.includes(name));
        const remote = yield* openRemote(settings, project.env, "write");

        const total = { replies: 0, bytes: 0, withheld: [] as Pushed["withheld"][number][] };
        for (const benchmark of named.length > 0 ? new Set(named) : names) {
          const withhold = (reason: WithheldReason, replies: number): void => {
            if (replies > 0)
              total.withheld.push({ benchmark, replies, reason, why: whyWithheld(reason, benchmark, remote.shown) });
          };
          if (named.length === 0 && !declared.has(benchmark)) {
            const own = sources.segments.filter(({ header }) => header?.benchmark === benchmark);
            withhold(
              "undeclared",
              own.reduce((sum, { name }) => sum + (counts.get(name) ?? 0), 0),
            );
            continue;
          }
          const sent = yield* pushBenchmark(
            remote,
            { name: benchmark, access: declared.get(benchmark)?.access ?? null },
            sources,
          );
          total.replies += sent.replies;
          total.bytes += sent.bytes;
          for (const [reason, replies] of sent.withheld) withhold(reason, replies);
        }
        return { remote: remote.shown, ...total };
      }).pipe(Effect.scoped),
    ),
  );
