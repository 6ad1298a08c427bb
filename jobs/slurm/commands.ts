// Runs Slurm's commands (sbatch, squeue and scancel), and builds sbatch's arguments. No shell reads them: every name
// and path is a separate argument, so all jobs use the same script.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { codeOf, messageOf } from "../../base/errors.ts";
import type { Submission } from "./state.ts";

export const SCRIPT = '#!/bin/sh\nexec "$@"\n';

export const scriptIn = (folder: string): string => join(folder, "job.sh");

export type Role = "shard" | "finish";

type Plan = Pick<Submission, "name" | "command" | "cwd" | "slurm">;

/**
 * Slurm expands % anywhere in a log's path, including the working folder that it puts before a relative path. A
 * backslash anywhere turns expansion off, so in that case the tasks share one log.
 */
const logPattern = (folder: string, role: Role): string =>
  folder.includes("\\")
    ? join(folder.replaceAll("\\", "\\\\"), `${role}.log`)
    : join(folder.replaceAll("%", "%%"), role === "shard" ? "shard-%a.log" : "finish.log");

const argumentsFor = (folder: string, { name, command, cwd, slurm }: Plan, role: Role, own: object): string[] => {
  const options = {
    "job-name": name,
    chdir: cwd,
    output: logPattern(folder, role),
    "open-mode": "append",
    // This is the only way in which API keys reach the jobs.
    export: "ALL",
    ntasks: 1,
    partition: slurm.partition,
    account: slurm.account,
    time: slurm.time,
    mem: slurm.memory,
    ...own,
  };
  const flags = Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));
  return [...flags, scriptIn(folder), ...command, "slurm-job", role, folder];
};

export const arrayArguments = (folder: string, plan: Plan, shards: readonly number[]): string[] =>
  argumentsFor(folder, plan, "shard", {
    array: shards.join(),
    "cpus-per-task": plan.slurm.cpus,
    gres: plan.slurm.gpus ? `gpu:${plan.slurm.gpus}` : undefined,
  });

/** The finishing job runs however the array ends, since it is the job that submits killed shards again. */
export const finishArguments = (folder: string, plan: Plan, array: string | null): string[] =>
  argumentsFor(folder, plan, "finish", array === null ? {} : { dependency: `afterany:${array}` });

export class SlurmFailed extends Data.TaggedError("SlurmFailed")<{
  readonly problem: string;
  readonly isAbsent: boolean;
}> {}

export interface SlurmJob {
  /** For a task of an array, this is the array's id. */
  readonly id: string;
  readonly isTask: boolean;
  readonly state: string;
  /** Why it is waiting. */
  readonly reason: string;
}

/** Environment variables that would hide a job from squeue or scancel, or change what sbatch submits. */
const INTERFERING_VARIABLES = /^(SQUEUE_.*|SCANCEL_.*|SBATCH_(WAIT|ARRAY_INX))$/;

const slurmError =
  (program: string) =>
  (cause: unknown): SlurmFailed => {
    const output = String((cause as { stderr?: string }).stderr ?? "").trim() || messageOf(cause);
    const isAbsent = codeOf(cause) === "ENOENT";
    const why = output.replaceAll(`${program}: error: `, "").replaceAll("\n", "; ");
    return new SlurmFailed({ isAbsent, problem: `${program} ${isAbsent ? "was not found" : `failed (${why})`}.` });
  };

const call = (program: string, args: readonly string[]): Effect.Effect<string, SlurmFailed> =>
  attempt(async () => {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INTERFERING_VARIABLES.test(name)));
    return (await promisify(execFile)(program, args, { env })).stdout;
  }, slurmError(program));

/** Gives the job's id. A cluster's wrapper around sbatch may print other lines too. */
export const sbatch = (args: readonly string[]): Effect.Effect<string, SlurmFailed> =>
  Effect.flatMap(call("sbatch", ["--parsable", ...args]), (output) => {
    const id = /^(\d+)(;.*)?$/m.exec(output)?.[1];
    return id ? Effect.succeed(id) : new SlurmFailed({ isAbsent: false, problem: "sbatch gave no job id." });
  });

/** squeue still lists a job for a few minutes after it ends, so the cluster needs no accounting database. */
export const jobsNamed = (name: string): Effect.Effect<SlurmJob[], SlurmFailed> =>
  Effect.map(
    call("squeue", [`--name=${name}`, "--all", "--states=all", "--array", "--noheader", "--format=%F|%K|%T|%r"]),
    (output) =>
      [...output.matchAll(/^(\d+)\|(.*?)\|(\w+)\|(.*)$/gm)].map(([, id = "", task, state = "", reason = ""]) => ({
        id,
        isTask: task !== "N/A",
        state,
        reason,
      })),
  );

export const scancel = (which: string): Effect.Effect<unknown, SlurmFailed> => call("scancel", [which]);

/** Any other state counts as alive. If that is wrong, Titer waits, which is safer than submitting twice. */
const ENDED = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|REVOKED|TIMEOUT)$/;

export const isAlive = ({ state }: SlurmJob): boolean => !ENDED.test(state);
