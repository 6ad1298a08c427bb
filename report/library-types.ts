// The options and results of the library's functions other than `run` and `status`, whose types are in types.ts.
// These types ship with the library, so they must not depend on any package.
import type { TranscriptTurn } from "../base/plugin-types.ts";
import type { WinsAndLosses } from "../manifests/audit/comparison.ts";
import type { Estimate, JudgeCoverage, Options, ProjectOptions, RunResult, Score, Usage } from "./types.ts";

/** The warnings that the command would print. */
export interface Warned {
  readonly warnings: readonly string[];
}

export interface VerifyOptions extends ProjectOptions {
  /** Run the plug-ins that the result cites. They are code that you must trust. */
  readonly runPlugins?: boolean;
  /** An allowed_signers file. One of its keys must have signed the bundle. */
  readonly signers?: string;
  /** Download the sources that the bundle left out. */
  readonly fetch?: boolean;
}

export interface CompareOptions extends ProjectOptions {
  /** The default is the main metric of the first result. */
  readonly metric?: string;
}

export interface HeadToHeadOptions extends ProjectOptions, Pick<Options, "maxCost" | "numThreads" | "retryFailed"> {
  /** The models that compare the two results' replies. */
  readonly judges: readonly string[];
  /** The path of a template to use in place of Titer's own. */
  readonly judgePrompt?: string;
  /** Make no call and write no manifest. `estimate` says what the calls would cost. */
  readonly dryRun?: boolean;
}

export interface HeadToHead extends WinsAndLosses {
  readonly first: { readonly manifest: string; readonly name: string };
  readonly second: { readonly manifest: string; readonly name: string };
  /** The id of the comparison's own manifest. It is null in a dry run, whose figures are from recorded verdicts only. */
  readonly manifest: string | null;
  readonly status: "complete" | "incomplete";
  readonly judges: readonly JudgeCoverage[];
  readonly calls: RunResult["calls"];
  /** The calls that were still to make at the start. */
  readonly estimate: readonly Estimate[];
  readonly usage: readonly Usage[];
  readonly caveats: readonly string[];
}

export interface GateOptions extends ProjectOptions {
  readonly suite?: string;
}

export interface GateResult {
  readonly ok: boolean;
  /** Why the gate passed or failed. */
  readonly reason: string;
  /** The run's name, or the gate's own words if they fit no result. */
  readonly run: string;
  readonly manifest: string | null;
  readonly metric: string | null;
  /** Null unless the result is complete and up to date. */
  readonly score: Score | null;
  readonly caveats: readonly string[];
}

export interface GateReport {
  /** True if every gate passed. */
  readonly ok: boolean;
  readonly suite: string;
  readonly gates: readonly GateResult[];
}

export interface BundleOptions extends ProjectOptions {
  /** A new folder, or a file that ends in .zip. */
  readonly output: string;
  readonly suite?: string;
  /** Bundle the results that this tag names. */
  readonly tag?: string;
  /** Include the text of benchmarks that are not marked public. */
  readonly includeText?: boolean;
  /** Benchmarks or URLs whose data is cited and not copied. */
  readonly leaveOut?: readonly string[];
  /** The path of an SSH key to sign the bundle with. */
  readonly sign?: string;
  /** The id of the bundle that this one revises. */
  readonly replaces?: string;
  /** A HELM schema file that lays out the tables. */
  readonly schemaPath?: string;
  /** The folder of HELM's deployments that the runs used. The default is prod_env. */
  readonly localPath?: string;
}

export interface BundleReport {
  readonly id: string;
  readonly path: string;
  /** The signature's file, if the bundle was signed. */
  readonly signature?: string;
  readonly suite: string;
  readonly files: number;
  readonly bytes: number;
  readonly results: readonly { readonly name: string; readonly manifest: string; readonly text: boolean }[];
  /** The manifests of the head-to-head comparisons that it holds, if there are any. */
  readonly head_to_head?: readonly string[];
  /** The names of the sources that it cites and doesn't hold. */
  readonly left_out: readonly string[];
}

export interface InstancesOptions extends ProjectOptions {
  /** Include the text of a benchmark that is not marked public. */
  readonly includeText?: boolean;
}

/** One trial of an instance. Without text, it has only `values`. */
export interface ScoredTrial {
  /** Each metric's value. A metric is absent if the trial has no value for it. */
  readonly values: Readonly<Record<string, number>>;
  /** Null if the call failed or was not made. */
  readonly reply?: {
    readonly text: string;
    /** How the reply ended, such as "answered", "refused" or "truncated". */
    readonly outcome: string;
    readonly reasoning?: string;
    /** The passages that an application retrieved for it. */
    readonly context?: readonly string[];
    readonly usage: { readonly input: number | null; readonly output: number | null };
  } | null;
  /** Each completion as it was scored. */
  readonly answers?: readonly string[];
  readonly verdicts?: readonly {
    readonly judge: string;
    /** It is "valid" if the verdict has scores. */
    readonly state: string;
    readonly scores: Readonly<Record<string, number | undefined>> | null;
    /** The judge's last reply. */
    readonly reply: string | null;
  }[];
  /** The turns of a dialogue. */
  readonly transcript?: readonly TranscriptTurn[];
}

/** One instance of a result. Without text, it has only `id` and `trials`. */
export interface ScoredInstance {
  readonly id: string;
  /** The row's columns, as they were typed. */
  readonly row?: Readonly<Record<string, string>>;
  /** The messages that were sent before the prompt. */
  readonly before?: readonly { readonly role: string; readonly content: string }[];
  readonly prompt?: string;
  readonly options?: readonly string[];
  /** The right answers. */
  readonly references?: readonly string[];
  readonly trials: readonly ScoredTrial[];
}
