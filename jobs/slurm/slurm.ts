// Slurm's three commands. No shell reads their arguments.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { codeOf, messageOf } from "../../base/input-error.ts";

export class SlurmFailed extends Data.TaggedError("SlurmFailed")<{
  readonly problem: string;
  readonly isAbsent: boolean;
}> {}

export interface SlurmJob {
  /** For a task, its array's. */
  readonly id: string;
  readonly isTask: boolean;
  readonly state: string;
  /** Why it is waiting. */
  readonly reason: string;
}

/** A user's defaults that would hide a job, or change what is submitted. */
const MEDDLING = /^(SQUEUE_.*|SCANCEL_.*|SBATCH_(WAIT|ARRAY_INX))$/;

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
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !MEDDLING.test(name)));
    return (await promisify(execFile)(program, args, { env })).stdout;
  }, slurmError(program));

/** Gives the job's id. A site's wrapper may print more than that. */
export const sbatch = (args: readonly string[]): Effect.Effect<string, SlurmFailed> =>
  Effect.flatMap(call("sbatch", ["--parsable", ...args]), (output) => {
    const id = /^(\d+)(;.*)?$/m.exec(output)?.[1];
    return id ? Effect.succeed(id) : new SlurmFailed({ isAbsent: false, problem: "sbatch gave no job id." });
  });

/** Those that ended are among them for a few minutes, so no accounting database is needed. */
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

/** Any other state counts as alive, which at worst means waiting rather than submitting twice. */
const ENDED = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|REVOKED|TIMEOUT)$/;

export const isAlive = ({ state }: SlurmJob): boolean => !ENDED.test(state);
