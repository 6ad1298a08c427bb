// How a job tells a program that uses the library how far it has come.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";

interface Step {
  readonly step: string;
  readonly subject: string;
}

type Listener = (progress: Step & { readonly done: number; readonly total: number }) => void;

export class ProgressListener extends Context.Reference<ProgressListener>()("ProgressListener", {
  defaultValue: (): Listener => (): void => undefined,
}) {}

export const reportProgress = (step: Step, done: number, total: number): Effect.Effect<void> =>
  Effect.map(ProgressListener, (listener) => listener({ ...step, done, total }));

/** Runs the tasks in order. It reports before the first one and after each one. */
export const allWithProgress = <A, E, R>(
  step: Step,
  tasks: readonly Effect.Effect<A, E, R>[],
): Effect.Effect<A[], E, R> =>
  Effect.andThen(
    reportProgress(step, 0, tasks.length),
    Effect.forEach(tasks, (task, index) => Effect.tap(task, reportProgress(step, index + 1, tasks.length))),
  );

/** For a step that has no parts to count. */
export const withProgress = <A, E, R>(step: Step, task: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  reportProgress(step, 0, 1).pipe(Effect.andThen(task), Effect.tap(reportProgress(step, 1, 1)));
