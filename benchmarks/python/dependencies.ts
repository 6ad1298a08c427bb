// What a Python scenario was seen to depend on, and whether any of it has changed since. These functions throw.
import { type BigIntStats, readdirSync, statSync } from "node:fs";
import * as Either from "effect/Either";
import { hasSettled, signatureOf } from "../../base/file-reading.ts";
import type { Environment } from "../../base/http/client.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import type { BuiltScenario } from "./bridge.ts";

export type Dependency = {
  /** A "file" may also be a folder that was only looked for, or nothing at all. A "folder" was listed. */
  readonly kind: "file" | "folder" | "variable";
  readonly name: string;
  /** A digest, or a word for something that has no content. */
  readonly state: string;
  /** While a file keeps this signature, it is not read again. */
  readonly signature?: string;
};

/** Running Titer or Python adds these to a folder. */
const NOT_DATA = /^(\..*|__pycache__|results|titer\.lock|benchmark_output)$/;

const statsOf = (path: string): BigIntStats | undefined =>
  Either.getOrUndefined(Either.try(() => statSync(path, { bigint: true })));

const stateOf = (
  { kind, name, ...known }: Omit<Dependency, "state"> & Partial<Dependency>,
  env: Environment,
): string => {
  if (kind === "variable") return env[name] === undefined ? "absent" : digestOfJson([name, env[name]]);
  const stats = statsOf(name);
  if (stats === undefined) return "absent";
  if (known.state !== undefined && known.signature === signatureOf(stats)) return known.state;
  const read = (): string => {
    if (stats.isFile()) return digestOfFile(name);
    const names = kind === "folder" ? readdirSync(name).filter((each) => !NOT_DATA.test(each)) : undefined;
    return names ? digestOfJson(names.sort()) : "present";
  };
  return Either.getOrElse(Either.try(read), () => "unreadable");
};

export interface Observed {
  readonly dependencies: readonly Dependency[];
  /** False if a file was edited while Python ran. Its instances may then be from either version. */
  readonly wasSteady: boolean;
}

/** `started` and `ended` are the times between which Python ran. */
export const observe = (built: BuiltScenario, env: Environment, started: number, ended: number): Observed => {
  const written = new Set(built.written);
  let wasSteady = true;
  const files = [...built.files, ...built.helmFiles].map((name): Dependency => {
    const stats = statsOf(name);
    const file = { kind: "file", name, state: stateOf({ kind: "file", name }, env) } as const;
    if (!stats?.isFile()) return file;
    if (!written.has(name) && stats.ctimeMs > started && stats.ctimeMs < Date.now() + 1000) wasSteady = false;
    return hasSettled(stats, ended) ? { ...file, signature: signatureOf(stats) } : file;
  });
  const others = [
    ...built.folders.map((name) => ({ kind: "folder", name }) as const),
    ...built.variables.map((name) => ({ kind: "variable", name }) as const),
  ].map((each) => ({ ...each, state: stateOf(each, env) }));
  return { dependencies: [...files, ...others], wasSteady };
};

export const firstChanged = (dependencies: readonly Dependency[], env: Environment): Dependency | undefined =>
  dependencies.find((each) => stateOf(each, env) !== each.state);

/** It covers only contents, and no paths, so that it is the same in another checkout. */
export const digestOfDependencies = (
  dependencies: readonly Dependency[],
  { helm, helmFiles }: BuiltScenario,
): string => {
  const states = dependencies.flatMap(({ name, state }) => (helmFiles.includes(name) ? [] : state));
  return digestOfJson([helm, ...states.filter((state) => state.startsWith("sha256:")).sort()]);
};
