// The `titer store` commands: stats, fsck, gc, add, push, pull and purge.
import { createInterface } from "node:readline";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { rowFormatter } from "../../base/terminal-text.ts";
import { counted, formatBytes, listed, withCommas } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Total } from "../../cache/inventory.ts";
import { type Added, add } from "../../jobs/store/add.ts";
import { type FsckReport, fsck } from "../../jobs/store/fsck.ts";
import { type GcReport, gc } from "../../jobs/store/gc.ts";
import { type Pulled, pull } from "../../jobs/store/pull.ts";
import { type Purged, purge } from "../../jobs/store/purge.ts";
import { type Pushed, push } from "../../jobs/store/push.ts";
import { type Stats, stats } from "../../jobs/store/stats.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import { type CommandContext, printMessage } from "../context.ts";

const blobsText = ({ count, bytes }: Total): string => `${counted(count, "blob")} (${formatBytes(bytes)})`;

const repliesText = (count: number): string => counted(count, "reply", "replies");

const statsText = ({ store, ledger, blobs, manifests }: Stats): string => {
  const rows = [
    ["Benchmark", "Access", "Replies", "Size"],
    ...ledger.map(({ benchmark, access, replies, bytes }) => [
      benchmark ?? "unknown",
      access ?? "not set",
      withCommas(replies),
      formatBytes(bytes),
    ]),
  ];
  const total = ledger.reduce((sum, { replies }) => sum + replies, 0);
  return [
    `${store} holds ${repliesText(total)}, ${blobsText(blobs)} and ${counted(manifests, "manifest")}.`,
    ...(ledger.length > 0 ? ["", ...rows.map(rowFormatter(rows, ["left", "left", "right", "right"]))] : []),
  ].join("\n");
};

const fsckText = ({ ok, blobs, replies, damage }: FsckReport): string =>
  [
    ...damage,
    `Checked ${counted(blobs, "blob")} and ${repliesText(replies)}: ${ok ? "all are sound" : "damage was found"}.`,
  ].join("\n");

const gcText = ({ busy, removed }: GcReport): string =>
  busy
    ? "Another command is using the store, so nothing was removed. Try again when it ends."
    : `Removed ${blobsText(removed)} that no manifest cites. Every reply is kept.`;

const MAX_LISTED = 20;

const addText = ({ added }: Added): string =>
  [
    ...(added.length > MAX_LISTED ? [] : added.map(({ file, digest }) => `${shortId(digest)}  ${file}`)),
    `Added ${counted(added.length, "file")}. The store finds each by its digest, and gc keeps them.`,
  ].join("\n");

const purgeText = ({ benchmark, blobs, replies, left, remote }: Purged): string =>
  [
    `Purged ${benchmark}: ${repliesText(replies)} and ${blobsText(blobs)} are gone. Its manifests and numbers stay.`,
    ...(remote
      ? [
          `Its replies are deleted from ${remote} too. Colleagues' stores, and any old versions in a bucket, keep theirs.`,
        ]
      : []),
    ...left,
    "Your own files, backups and bundles are untouched.",
  ].join("\n");

const pushText = ({ remote, replies, bytes, withheld }: Pushed): string => {
  const kept = withheld.reduce((sum, each) => sum + each.replies, 0);
  const sent = replies > 0 ? `${repliesText(replies)} (${formatBytes(bytes)})` : "nothing new";
  return [
    ...withheld.map(({ why }) => why),
    `Pushed ${sent} to ${remote}${kept > 0 ? `, and withheld ${repliesText(kept)}` : ""}.`,
  ].join("\n");
};

const pullText = ({ remote, replies, bytes, damage, others }: Pulled): string =>
  [
    ...damage,
    `Pulled ${replies > 0 ? `${repliesText(replies)} (${formatBytes(bytes)})` : "nothing new"} from ${remote}.`,
    ...(others.length > 0
      ? [`It also has ${listed(others)}, which this project doesn't use. To pull one, name it.`]
      : []),
  ].join("\n");

export const statsCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, stats);
  printResult(context, flags, result, statsText);
  return true;
};

export const fsckCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, fsck);
  printResult(context, flags, result, fsckText);
  return result.ok;
};

export const gcCommand = async (
  context: CommandContext,
  flags: CommonFlags & { readonly forgetDeleted?: boolean },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => gc(project, flags.forgetDeleted === true));
  printResult(context, flags, result, gcText);
  return true;
};

export const addCommand = async (context: CommandContext, paths: string[], flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => add(project, paths));
  printResult(context, flags, result, addText);
  return true;
};

export const pushCommand = async (
  context: CommandContext,
  benchmarks: string[],
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => push(project, benchmarks));
  printResult(context, flags, result, pushText);
  return true;
};

export const pullCommand = async (
  context: CommandContext,
  benchmarks: string[],
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => pull(project, benchmarks));
  printResult(context, flags, result, pullText);
  return result.damage.length === 0;
};

const readLine = ({ stdin }: CommandContext): Effect.Effect<string> =>
  Effect.acquireUseRelease(
    Effect.sync(() => createInterface({ input: stdin })),
    (lines) => Effect.promise(async () => String((await lines[Symbol.asyncIterator]().next()).value ?? "")),
    (lines) => Effect.sync(() => lines.close()),
  );

/** Says what would be lost, and fails unless the user then types the benchmark's name. */
const confirmPurge = (context: CommandContext, benchmark: string, loss: string): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    if (!context.stdin.isTTY) return yield* inputError({}, `nothing was purged. ${loss}`, "Pass --yes to go ahead.");
    printMessage(context, `${loss}\nType the benchmark's name to go ahead:`);
    if ((yield* readLine(context)).trim() !== benchmark)
      return yield* inputError({}, "that is not its name.", "Nothing was purged.");
  });

export const purgeCommand = async (
  context: CommandContext,
  benchmark: string,
  flags: CommonFlags & { readonly yes?: boolean; readonly remote?: boolean },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) =>
    purge(
      project,
      benchmark,
      (loss) => (flags.yes ? Effect.void : confirmPurge(context, benchmark, loss)),
      flags.remote,
    ),
  );
  printResult(context, flags, result, purgeText);
  return result.left.length === 0;
};
