// What sbatch is told. Every name and path is an argument of its own, so the script is the same for all.
import { join } from "node:path";
import type { Submission } from "./state.ts";

export const SCRIPT = '#!/bin/sh\nexec "$@"\n';

export const scriptIn = (folder: string): string => join(folder, "job.sh");

export type Role = "shard" | "finish";

type Plan = Pick<Submission, "name" | "command" | "cwd" | "slurm">;

/**
 * Slurm expands % in the whole path, even in the folder that it puts before a relative one.
 * A backslash anywhere turns that off, so then the tasks share a log.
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
    // Keys reach the jobs this way, and no other.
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

/** It runs however the array ends, since it is what submits the killed shards again. */
export const finishArguments = (folder: string, plan: Plan, array: string | null): string[] =>
  argumentsFor(folder, plan, "finish", array === null ? {} : { dependency: `afterany:${array}` });
