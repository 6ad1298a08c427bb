// Shows a run's progress on standard error. A terminal gets one line per stage, which is redrawn in place.
// A pipe or a file gets plain lines.

import { printable } from "../base/terminal-text.ts";
import type { Observer } from "../jobs/run/session.ts";
import type { NodeEvent } from "../pipeline/engine.ts";
import { STAGES, stageOf } from "../stages/graph.ts";
import { type CommandContext, printMessage, warningPrinter } from "./context.ts";

interface Progress extends Observer {
  readonly close: () => void;
}

type ProgressEvent = NodeEvent & { readonly benchmark: string };

const REDRAW_MILLIS = 80;
const PLAIN_LINE_MILLIS = 10_000;
const BAR_WIDTH = 24;

const stageColumn = (stage: string): string => stageOf(stage).padEnd(11);

const plainProgress = (context: CommandContext): Progress => {
  const lastLineAt = new Map<string, number>();
  const onNode = ({ key, stage, benchmark, label, state, done, items }: ProgressEvent): void => {
    const now = performance.now();
    const since = now - (lastLineAt.get(key) ?? now);
    const due = state === "running" ? since > PLAIN_LINE_MILLIS : state !== "cached";
    if (due)
      printMessage(
        context,
        `${stageColumn(stage)}${benchmark}, ${label}: ${state === "running" ? `${done} of ${items}` : state}`,
      );
    if (due || !lastLineAt.has(key)) lastLineAt.set(key, now);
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
  let pending: NodeJS.Timeout | undefined;
  const draw = (): void => {
    clearTimeout(pending);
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
  return {
    onNode: (event: ProgressEvent): void => {
      nodes.set(event.key, event);
      pending ??= setTimeout(draw, REDRAW_MILLIS);
    },
    onWarning: (text: string): void => {
      screen.clear();
      warningPrinter(context)(text);
      draw();
    },
    close: (): void => {
      draw();
      screen.done();
      if (nodes.size > 0) context.stderr.write("\n");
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
