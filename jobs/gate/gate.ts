// `titer gate`: checks the suite's latest results against the gates in titer.yaml. It calls no model.

import * as Effect from "effect/Effect";
import { type InputError, messageOf } from "../../base/errors.ts";
import { allWithProgress } from "../../base/progress.ts";
import type { UserFile } from "../../base/user-file.ts";
import { ignoreWarnings } from "../../base/warnings.ts";
import { listed, quoted, suggestion } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { compareResults } from "../../manifests/audit/compare.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { summaryInputsOf, valuesOf } from "../../manifests/audit/values.ts";
import { modelUnderTest } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { withSavedValues } from "../../manifests/saved-values.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import { plan } from "../../project/plan.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { type Edits, editsSince } from "../../project/staleness.ts";
import { scaleOf } from "../../report/leaderboard/scale.ts";
import type { GateReport, GateResult } from "../../report/library-types.ts";
import type { Job } from "../in-project.ts";
import { publicScore } from "../run/result.ts";
import { gatesFolder, pairsFor, saveForGates } from "./saved.ts";
import { type SelectedGate, selectGates } from "./select.ts";
import { failed, marginVerdict, thresholdVerdicts, type Verdict } from "./verdict.ts";

type Checked = Verdict & Partial<Pick<GateResult, "caveats">>;

/** Whether every value of the metric, in every trial, is 0 or 1. */
const isRightOrWrong = (manifest: Manifest, metric: string): Effect.Effect<boolean, AuditError, Blobs> =>
  Effect.map(valuesOf(manifest), (table) =>
    [...table.values()].flat().every(({ [metric]: value }) => !value || value === 1),
  );

const haveSameReplies = (one: Manifest, other: Manifest): boolean =>
  modelUnderTest(one)?.node.output.digest === modelUnderTest(other)?.node.output.digest;

const checkAgainst = (
  folder: UserFile,
  current: ManifestFile,
  { tagged, entry: { against: tag = "", margin = 0 } }: SelectedGate,
  metric: string,
): Effect.Effect<Checked, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (tagged === undefined) return failed(`The tag ${tag} has no result of this run to compare with.`);
    const [now, before] = [current.manifest, tagged.manifest];
    if (before.status !== "complete") return failed(`The result in the tag ${tag} is incomplete.`);
    const { sign } = scaleOf(now, metric);
    if (sign === 0) return failed(`Neither a higher nor a lower ${metric} is better. Use "at_least" or "at_most".`);
    if (!(yield* allSound(Object.values(summaryInputsOf(now)))))
      return failed(
        `This checkout lacks the result's per-instance values. Run "titer gate" where the result was made, and commit ${folder.shown}.`,
      );

    const comparison = yield* compareResults(current, tagged, metric, yield* pairsFor(folder, now, before));
    const { first, second, caveats } = comparison;
    // The very same replies, with the same values, leave nothing to estimate.
    const { n = 0, not_applicable = 0, clusters = n } = now.scores[metric] ?? {};
    const isPooled = comparison.test === "bootstrap";
    const isSame = first.higher + second.higher === 0 && comparison.difference === 0;
    if (haveSameReplies(now, before) && isSame && comparison.n === (isPooled ? n + not_applicable : n))
      return { ok: true, reason: `It is unchanged since ${tag}.`, caveats };
    const most = Math.min(n, before.scores[metric]?.n ?? 0);
    const verdict =
      2 * comparison.n < most
        ? failed(`There are too few instances to decide: only ${comparison.n} of ${most} are also in ${tag}.`)
        : marginVerdict(comparison, {
            tag,
            margin,
            sign,
            isRightOrWrong: isPooled || (yield* isRightOrWrong(now, metric)),
            ...(isPooled && { support: clusters }),
          });
    return { ...verdict, caveats };
  }).pipe(
    Effect.catchTag("InputError", (error: InputError) =>
      Effect.succeed(failed(`It can't be compared with ${tag}: ${error.message}`)),
    ),
  );

/** Says why a result can't be checked for edits. The usual cause is a fault that would also stop `titer run`. */
const whyUnchecked = (project: Project): Effect.Effect<string> =>
  Effect.match(
    Effect.provide(plan({ ...project, python: { ...project.python, onlyLooks: true } }, {}), ignoreWarnings),
    {
      onFailure: messageOf,
      onSuccess: () => 'its data or one of its models can\'t be read here. "titer status" says more.',
    },
  );

/** The reason why a result can pass no gate, if there is one. */
const whyUnusable = (project: Project, { status }: Manifest, edits: Edits): Effect.Effect<string | undefined> => {
  if (edits === null)
    return Effect.map(whyUnchecked(project), (cause) => `The result may be stale, and that can't be checked: ${cause}`);
  if (edits.length > 0)
    return Effect.succeed(
      `The result is stale: it is from before the last change to its ${listed(edits)}. "titer run" brings it up to date.`,
    );
  return Effect.succeed(status === "complete" ? undefined : 'The result is incomplete. "titer run" finishes it.');
};

const checkGate = (
  project: Project,
  folder: UserFile,
  selected: SelectedGate,
  edits: Edits,
): Effect.Effect<GateResult, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { entry, current } = selected;
    const metric = entry.metric ?? current?.manifest.main_metric ?? null;
    const about = { run: current?.manifest.name ?? entry.run, manifest: current?.id ?? null, metric };
    const failing = (reason: string): GateResult => ({ ...failed(reason), ...about, score: null, caveats: [] });
    if (current === undefined || metric === null)
      return failing(
        'The result is missing: the suite has none that fits this name. "titer run" makes it, and "titer log" lists the names.',
      );
    const { manifest } = current;
    const unusable = yield* whyUnusable(project, manifest, edits);
    if (unusable) return failing(unusable);
    const score = Object.hasOwn(manifest.scores, metric) ? manifest.scores[metric] : undefined;
    if (!score) return failing(`The result has no metric ${quoted(metric)}. ${suggestion(metric, manifest.metrics)}`);
    if (score.missing > 0)
      return failing(`The result is incomplete: ${metric} is missing for ${score.missing} of its instances.`);

    const compared = entry.against === undefined ? undefined : yield* checkAgainst(folder, current, selected, metric);
    const verdicts = [...thresholdVerdicts(entry, publicScore(score)), ...(compared ? [compared] : [])];
    return {
      ok: verdicts.every(({ ok }) => ok),
      reason: verdicts.map(({ reason }) => reason).join(" "),
      ...about,
      score: publicScore(score),
      caveats: compared?.caveats ?? manifest.caveats,
    };
  });

export const gate = (project: Project, requestedSuite?: string): Job<GateReport> =>
  Effect.gen(function* () {
    const suite = suiteOf(project, requestedSuite);
    const selected = yield* selectGates(project, suite);
    const results = selected.flatMap(({ current }) => current ?? []);
    // A fresh checkout may have to download the data, to tell whether a result is stale.
    const edits = yield* editsSince(project, results, { offline: false });
    const folder = gatesFolder(project, suite);
    const checks = allWithProgress(
      { step: "gate", subject: suite },
      selected.map((each) =>
        checkGate(project, folder, each, (each.current && edits[results.indexOf(each.current)]) ?? null),
      ),
    );
    const gates = yield* withResultBlobs(
      project,
      Effect.andThen(saveForGates(project, suite), withSavedValues([folder], checks)),
    );
    return { ok: gates.every(({ ok }) => ok), suite, gates };
  });
