// `titer verify`: verifies a bundle, or a result or a leaderboard in the project.

import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { inputError } from "../../base/errors.ts";
import { type UserFile, userFile } from "../../base/user-file.ts";
import { withScratch } from "../../cache/scratch.ts";
import { PluginConsent } from "../../manifests/audit/cited-plugins.ts";
import { verifyHeadToHead } from "../../manifests/audit/head-to-head.ts";
import { noFindings, type Verification, verificationOf } from "../../manifests/audit/verification.ts";
import { verifyResult } from "../../manifests/audit/verify.ts";
import { findManifest, logsUnder } from "../../manifests/lookup.ts";
import { summaryOf } from "../../manifests/results.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import { findResult } from "../../project/find-result.ts";
import type { Project } from "../../project/project.ts";
import { openBundle } from "../../report/bundle/open.ts";
import { checkKeyFile } from "../../report/bundle/signature.ts";
import type { AggregationFile } from "../../report/leaderboard/aggregation.ts";
import { checkAggregation, LEADERBOARD_LIMITATION } from "../../report/leaderboard/check.ts";
import type { Job } from "../in-project.ts";
import { findLeaderboard, meansBundle } from "./targets.ts";

const verifyAggregation = (project: Project, stated: AggregationFile): Job<Verification> =>
  Effect.gen(function* () {
    const files = yield* Effect.forEach(stated.aggregation.results, ({ manifest }) => findManifest(project, manifest));
    const checks = Effect.all([
      checkAggregation(stated, files),
      Effect.forEach(files, (file) => verifyResult(file, "store")),
    ]);
    const [findings, results] = yield* withResultBlobs(project, checks);
    const verification = verificationOf(findings, results, null);
    return { ...verification, limits: [...verification.limits, LEADERBOARD_LIMITATION] };
  });

const verifyId = (project: Project, id: string): Job<Verification> =>
  Effect.gen(function* () {
    const aggregation = yield* findLeaderboard(project, id);
    if (aggregation) return yield* verifyAggregation(project, aggregation);
    const file = yield* findResult(project, id);
    const { compares } = file.manifest.jury ?? {};
    const compared = yield* Effect.allSuccesses((compares ?? []).map((each) => findManifest(project, each)));
    const result = yield* withResultBlobs(
      project,
      compares ? verifyHeadToHead(file, compared, "store") : verifyResult(file, "store"),
    );
    const logDisagrees = (yield* logsUnder(project.results))
      .flat()
      .some((line) => line.manifest === file.id && !isDeepStrictEqual(line, { ...line, ...summaryOf(file.manifest) }));
    const failed = logDisagrees
      ? [`A line of the log in ${project.results.shown} doesn't say what this manifest says.`]
      : [];
    return verificationOf({ ...noFindings(), failed }, [result], null);
  }).pipe(
    Effect.catchTag("CheckFailed", ({ message }) =>
      Effect.succeed(verificationOf({ ...noFindings(), failed: [message] }, [], null)),
    ),
  );

interface BundleFlags {
  readonly signers?: string | undefined;
  readonly fetch?: boolean | undefined;
}

const verifyBundle = (project: Project, path: string, flags: BundleFlags): Job<Verification> =>
  Effect.gen(function* () {
    const fileAt = (typed: string): UserFile => userFile(resolve(project.cwd, typed), project.cwd);
    const signers = flags.signers === undefined ? undefined : fileAt(flags.signers);
    if (signers) yield* checkKeyFile(signers, "Give a file in which each line is a name and then a public SSH key.");
    const fetching = { ...project, download: flags.fetch === true };
    return (yield* withScratch(project.store, openBundle(fileAt(path), { signers, fetching }))).verification;
  });

export const verify = (
  project: Project,
  target: string,
  runPlugins: boolean,
  flags: BundleFlags = {},
): Job<Verification> => {
  const job = Effect.flatMap(meansBundle(project, target), (isBundle) => {
    if (isBundle) return verifyBundle(project, target, flags);
    return flags.signers === undefined && !flags.fetch
      ? verifyId(project, target)
      : inputError(
          { file: target },
          "--signers and --fetch are for a bundle, and this is not one.",
          "Give a bundle's zip or folder.",
        );
  });
  return runPlugins ? Effect.provideService(job, PluginConsent, { project: project.root }) : job;
};
