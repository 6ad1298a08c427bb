// Keeps one application running, and matches its replies to the requests that wait for them. If it crashes or hangs, the
// request that has waited longest takes the blame, and the others are sent again to a new process.
import * as Either from "effect/Either";
import { codeOf, messageOf } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { type Application, FIX_APPLICATION } from "./application.ts";
import { type Child, startChild } from "./child.ts";

type Outcome = Either.Either<RawResponse, CallFailed>;
type Fault = Pick<CallFailed, "summary" | "detail" | "advice">;

interface Waiting {
  readonly settle: (outcome: Outcome) => void;
  readonly timer: NodeJS.Timeout;
}

const DEFAULT_TIMEOUT_SECONDS = 600;
/** After this many faults with no reply between them, the application is taken to be broken for every row. */
const MAX_FAULTS_IN_A_ROW = 5;
/** A line that is no reply may be a stray print. It counts as a fault only if the application then falls silent. */
const SILENCE_AFTER_STRAY_LINE_MILLIS = 2000;

export class Supervisor {
  readonly #application: Application;
  readonly #env: Environment;
  /** By id, in the order in which they were sent. */
  readonly #waiting = new Map<number, Waiting>();
  #child: Child | undefined;
  #lastSent = 0;
  #lastAnswered = 0;
  #faultsInARow = 0;
  /** The last line that was no reply. */
  #stray: Fault | undefined;
  #strayTimer: NodeJS.Timeout | undefined;

  constructor(application: Application, env: Environment) {
    this.#application = application;
    this.#env = env;
  }

  /** `body` is a JSON object, to which the request's id is added. */
  send(body: string): Promise<Outcome> {
    return new Promise((settle) => {
      if (this.#child === undefined && this.#application.hasChanged())
        return settle(Either.left(fatalFailure("its files changed during the run", "Finish your edits")));
      this.#child ??= this.#start();
      const id = ++this.#lastSent;
      const seconds = this.#application.limits?.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS;
      const timer = setTimeout(() => this.#timedOut(id, seconds), Math.min(seconds * 1000, 2 ** 31 - 1));
      this.#waiting.set(id, { settle, timer });
      this.#child.write(`{"id":"${id}",${body.slice(1)}`);
    });
  }

  async close(): Promise<void> {
    await this.#detach()?.close();
  }

  #start(): Child {
    // A process that was given up on may still report, and must not be taken for the one that replaced it.
    const isCurrent = (): boolean => this.#child === child;
    const child: Child = startChild(this.#application, this.#env, {
      onLine: (line) => isCurrent() && this.#read(line),
      onEnd: (how, detail) => isCurrent() && this.#giveUp({ summary: `it ${how}`, detail, advice: FIX_APPLICATION }),
      onStartFailure: (cause) => {
        const summary = `its program could not be started (${codeOf(cause) ?? messageOf(cause)})`;
        const advice = 'Check "command", which is a list of the program and its arguments, and uses no shell';
        this.#giveUp({ summary, advice }, true);
      },
    });
    return child;
  }

  /** Lets go of the process, so that the next request starts a new one. */
  #detach(): Child | undefined {
    const child = this.#child;
    this.#child = undefined;
    this.#forgetStray();
    return child;
  }

  #settle(id: number, outcome: Outcome): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    clearTimeout(waiting?.timer);
    waiting?.settle(outcome);
  }

  #read(line: string): void {
    if (line.trim() === "") return;
    const reply = parseJson(line);
    const id = isObject(reply) ? Number(reply.id) : Number.NaN;
    if (!(id >= 1 && id <= this.#lastSent)) {
      this.#noteStray(line, reply === undefined ? "is not JSON" : "has no id of a request");
      return;
    }
    // This is a second reply to a request, or one that came too late.
    if (!this.#waiting.has(id)) return;
    this.#settle(id, Either.right({ status: 200, body: line }));
    this.#lastAnswered = Math.max(this.#lastAnswered, id);
    this.#faultsInARow = 0;
    // Many applications answer one request at a time. Waiting in line for its turn doesn't count against a request.
    for (const [later, { timer }] of this.#waiting) if (later > id) timer.refresh();
    if (this.#waiting.size === 0) this.#forgetStray();
    this.#strayTimer?.refresh();
  }

  #noteStray(line: string, problem: string): void {
    if (this.#waiting.size === 0) return;
    this.#forgetStray();
    const fault = {
      summary: `it wrote a line that ${problem}`,
      detail: line,
      advice: "Have it write only replies to standard output, and all else to standard error",
    };
    this.#stray = fault;
    const lastSent = this.#lastSent;
    const onSilence = (): void => {
      const [oldest = Number.POSITIVE_INFINITY] = this.#waiting.keys();
      if (oldest <= lastSent) this.#blame(oldest, fault);
      if (oldest < lastSent) this.#strayTimer?.refresh();
    };
    this.#strayTimer = setTimeout(onSilence, SILENCE_AFTER_STRAY_LINE_MILLIS);
  }

  #forgetStray(): void {
    clearTimeout(this.#strayTimer);
    this.#stray = undefined;
    this.#strayTimer = undefined;
  }

  #timedOut(id: number, seconds: number): void {
    const advice = 'Fix it, or raise "timeout_seconds" in its "limits"';
    this.#blame(id, this.#stray ?? { summary: `it timed out, with no reply in ${seconds} s`, advice });
  }

  /** An application that has answered a later request is still at work, so only this request fails. */
  #blame(id: number, fault: Fault): void {
    if (this.#lastAnswered > id) this.#settle(id, Either.left(new CallFailed({ ...fault, kind: "rejected" })));
    else this.#giveUp(fault);
  }

  #giveUp(fault: Fault, isHopeless = false): void {
    this.#detach()?.kill();
    const ids = [...this.#waiting.keys()];
    const isFatal = isHopeless || (ids.length > 0 && ++this.#faultsInARow >= MAX_FAULTS_IN_A_ROW);
    for (const id of ids) {
      const kind = isFatal ? "fatal" : id === ids[0] ? "rejected" : "transient";
      this.#settle(id, Either.left(new CallFailed({ ...fault, kind })));
    }
  }
}
