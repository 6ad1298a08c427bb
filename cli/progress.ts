// Shows a run's progress on standard error. A terminal gets one line per stage, which is redrawn in place and erased
// at the end. A pipe or a file gets plain lines. A short run shows neither, so that it prints only its result.

import { printable } from "../base/terminal-text.ts";
import type { Observer } from "../jobs/run/session.ts";
import type { NodeEvent } from "../pipeline/engine.ts";
import { STAGES, stageOf } from "../stages/graph.ts";
import { type CommandContext, printMessage, warningPrinter } from "./context.ts";

interface Progress extends Observer {
  readonly close: () => void;
}

type ProgressEvent = NodeEvent & { readonly benchmark: string };

const FIRST_DRAW_MILLIS = 500;
const REDRAW_MILLIS = 80;
const PLAIN_LINE_MILLIS = 10_000;
const BAR_WIDTH = 24;

const stageColumn = (stage: string): string => stageOf(stage).padEnd(11);

/**
 * A slow stage gets a line every ten seconds, and one when it ends. A quick stage gets a line only if nothing has been
 * printed for that long, so that a log of many quick stages still shows that the run is alive.
 */
export const plainProgress = (context: CommandContext, clock = (): number => performance.now()): Progress => {
  const waitingSince = new Map<string, number>();
  const slow = new Set<string>();
  let lastLineAt = clock();
  const onNode = ({ key, stage, benchmark, label, state, done, items }: ProgressEvent): void => {
    const now = clock();
    const since = waitingSince.get(key) ?? now;
    const isRunning = state === "running";
    const isOwnTurn = isRunning ? now - since > PLAIN_LINE_MILLIS : slow.delete(key);
    const isDue = isOwnTurn || (state !== "cached" && now - lastLineAt > PLAIN_LINE_MILLIS);
    waitingSince.set(key, isDue ? now : since);
    if (!isDue) return;
    if (isRunning) slow.add(key);
    lastLineAt = now;
    printMessage(context, `${stageColumn(stage)}${benchmark}, ${label}: ${isRunning ? `${done} of ${items}` : state}`);
  };
  return { onNode, onWarning: warningPrinter(context), close: (): void => undefined };
};

const stageLine = (stage: string, nodes: readonly ProgressEvent[]): string => {
  const sum = (field: "done" | "items"): number =>
    nodes.reduce((total, node) => total + (node.state === "cached" ? 0 : node[field]), 0);
  const states = (["running", "computed", "cached", "incomplete"] as const).flatMap((state) => {
    const count = nodes.filter((node) => node.state === state).length;
    return count > 0 ? [`${count} ${state}`] : [];
  });
  const filled = Math.floor((BAR_WIDTH * sum("done")) / sum("items"));
  const bar = sum("items") === 0 ? "" : `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${sum("done")}/${sum("items")}  `;
  return `${stageColumn(stage)}${bar}${states.join(", ") || "-"}`;
};

// The cursor stays visible, so that a killed run can't leave it hidden.
const openScreen = async ({
  stderr,
}: CommandContext): Promise<ReturnType<typeof import("log-update").createLogUpdate>> =>
  (await import("log-update")).createLogUpdate(stderr, { showCursor: true });

const liveProgress = async (context: CommandContext): Promise<Progress> => {
  const screen = await openScreen(context);
  const nodes = new Map<string, ProgressEvent>();
  const draw = (): void => {
    pending = undefined;
    const all = [...nodes.values()];
    if (all.length > 0)
      screen(
        STAGES.map((stage) =>
          stageLine(
            stage,
            all.filter((node) => stageOf(node.stage) === stage),
          ),
        ).join("\n"),
      );
  };
  let pending: NodeJS.Timeout | undefined = setTimeout(draw, FIRST_DRAW_MILLIS);
  return {
    onNode: (event: ProgressEvent): void => {
      nodes.set(event.key, event);
      pending ??= setTimeout(draw, REDRAW_MILLIS);
    },
    onWarning: (text: string): void => {
      screen.clear();
      warningPrinter(context)(text);
      pending ??= setTimeout(draw, REDRAW_MILLIS);
    },
    close: (): void => {
      clearTimeout(pending);
      screen.clear();
    },
  };
};

const canRedraw = ({ stderr: { isTTY = false, columns = 0 }, env }: CommandContext): boolean =>
  isTTY && columns > 0 && env.TERM !== "dumb";

export const openProgress = async (context: CommandContext): Promise<Progress> =>
  canRedraw(context) ? liveProgress(context) : plainProgress(context);

interface StatusLine extends Progress {
  readonly onNews: (text: string) => void;
  readonly onProgress: (line: string) => void;
}

/** One line of progress, for work that runs on a cluster. In a pipe, the line is printed only when it changes. */
export const openStatusLine = async (context: CommandContext): Promise<StatusLine> => {
  const screen = canRedraw(context) ? await openScreen(context) : undefined;
  const printLine = (text: string): void => printMessage(context, text);
  let last = "";
  const aboveLine =
    (say: (text: string) => void) =>
    (text: string): void => {
      screen?.clear();
      say(text);
    };
  const onProgress = (line: string): void => {
    if (screen) screen(printable(line));
    else if (line !== last) printLine(line);
    last = line;
  };
  return {
    onProgress,
    onNews: aboveLine(printLine),
    onWarning: aboveLine(warningPrinter(context)),
    close: (): void => screen?.clear(),
  };
};
