// Progress on standard error: a line per stage, redrawn on a terminal, or plain lines in a pipe.

import { printable } from "../base/text-table.ts";
import type { Observer } from "../jobs/run/session.ts";
import type { NodeEvent } from "../pipeline/engine.ts";
import { STAGES, stageOf } from "../stages/graph.ts";
import { tell, warn } from "./output.ts";

interface Progress extends Observer {
  readonly close: () => void;
}

type Event = NodeEvent & { readonly benchmark: string };

const REDRAW_MILLIS = 80;
const PLAIN_LINE_MILLIS = 10_000;
const BAR_WIDTH = 24;

const column = (stage: string): string => stageOf(stage).padEnd(11);

const plainProgress = (): Progress => {
  const lastLineAt = new Map<string, number>();
  const onNode = ({ key, stage, benchmark, label, state, done, items }: Event): void => {
    const now = Date.now();
    const since = now - (lastLineAt.get(key) ?? now);
    const due = state === "running" ? since > PLAIN_LINE_MILLIS : state !== "cached";
    if (due) tell(`${column(stage)}${benchmark}, ${label}: ${state === "running" ? `${done} of ${items}` : state}`);
    if (due || !lastLineAt.has(key)) lastLineAt.set(key, now);
  };
  return { onNode, onWarning: warn, close: (): void => undefined };
};

const stageLine = (stage: string, nodes: readonly Event[]): string => {
  const sum = (field: "done" | "items"): number =>
    nodes.reduce((total, node) => total + (node.state === "cached" ? 0 : node[field]), 0);
  const states = (["running", "computed", "cached", "incomplete"] as const).flatMap((state) => {
    const count = nodes.filter((node) => node.state === state).length;
    return count > 0 ? [`${count} ${state}`] : [];
  });
  const filled = Math.floor((BAR_WIDTH * sum("done")) / sum("items"));
  const bar = sum("items") === 0 ? "" : `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${sum("done")}/${sum("items")}  `;
  return `${column(stage)}${bar}${states.join(", ") || "-"}`;
};

// The cursor stays visible, so that a killed run can't leave it hidden.
const openScreen = async (): Promise<ReturnType<typeof import("log-update").createLogUpdate>> =>
  (await import("log-update")).createLogUpdate(process.stderr, { showCursor: true });

const liveProgress = async (): Promise<Progress> => {
  const screen = await openScreen();
  const nodes = new Map<string, Event>();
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
    onNode: (event: Event): void => {
      nodes.set(event.key, event);
      pending ??= setTimeout(draw, REDRAW_MILLIS);
    },
    onWarning: (text: string): void => {
      screen.clear();
      warn(text);
      draw();
    },
    close: (): void => {
      draw();
      screen.done();
      if (nodes.size > 0) process.stderr.write("\n");
    },
  };
};

const isLive = (): boolean => process.stderr.isTTY && process.stderr.columns > 0 && process.env.TERM !== "dumb";

export const openProgress = async (): Promise<Progress> => (isLive() ? liveProgress() : plainProgress());

interface ProgressLine extends Progress {
  readonly onNews: (text: string) => void;
  readonly onProgress: (line: string) => void;
}

/** For work that goes on elsewhere. In a pipe, a line comes only when it has changed. */
export const openLine = async (): Promise<ProgressLine> => {
  const screen = isLive() ? await openScreen() : undefined;
  let last = "";
  const above =
    (say: (text: string) => void) =>
    (text: string): void => {
      screen?.clear();
      say(text);
    };
  const onProgress = (line: string): void => {
    if (screen) screen(printable(line));
    else if (line !== last) tell(line);
    last = line;
  };
  return { onProgress, onNews: above(tell), onWarning: above(warn), close: (): void => screen?.clear() };
};
