// Runs a command's job directly, for a test that wants the job's result or error and not the command's output.
import { execute } from "../../jobs/execute.ts";
import { inProject, type Job } from "../../jobs/in-project.ts";
import type { Project } from "../../project/project.ts";

export const jobIn = <A extends object>({ root }: { root: string }, job: (project: Project) => Job<A>) =>
  execute(inProject({ cwd: root, env: {} }, undefined, job));
