// Requests to the services that hold data: redirects, retries, and failures in words that are safe to show.
import { unescape as percentDecoded } from "node:querystring";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type * as Scope from "effect/Scope";
import { type Environment, type HttpResponse, openHttp, retryAfterOf, type Sink } from "../../base/http/client.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { type Followed, follow, kindOfStatus } from "../../base/http/get.ts";
import { type InputError, inputError, type Place } from "../../base/input-error.ts";
import { keyedLock } from "../../base/keyed-lock.ts";

export interface Get {
  readonly url: string;
  readonly authorization?: string | undefined;
  readonly headers?: Readonly<Record<string, string>>;
  /** The service's own reason for an answer that is not a success. */
  readonly explain?: (response: HttpResponse) => CallFailed | undefined;
}

export interface Web {
  /** One try. */
  readonly send: (get: Get, into: Sink) => Effect.Effect<Followed, CallFailed>;
  /** Asked once in a command, so that all of its sources see a branch at one commit. */
  readonly text: (get: Get) => Effect.Effect<HttpResponse, CallFailed>;
}

const RETRIES = 4;
const FIRST_WAIT_MILLIS = 250;
const LONGEST_WAIT_MILLIS = 60_000;
const MOST_TEXT_BYTES = 64e6;

export const refusal = (summary: string, advice?: string): CallFailed =>
  new CallFailed({ kind: "fatal", summary, advice });

export const mishap = (summary: string): CallFailed => new CallFailed({ kind: "transient", summary });

export const notFetched = (place: Place, name: string, failures: readonly CallFailed[]): InputError =>
  inputError(
    place,
    `${name} could not be fetched: ${failures.map(({ summary }) => summary).join("; ")}.`,
    `${failures.find(({ advice }) => advice)?.advice ?? "Check its address and the network, then run again"}.`,
  );

export const encodedPath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/** A try that takes `progress` further than any before it is not counted. */
export const retrying = <A, E, R>(
  attempt: Effect.Effect<A, E | CallFailed, R>,
  progress: () => number = () => 0,
): Effect.Effect<A, E | CallFailed, R> => {
  const after = (retries: number, furthest: number): Effect.Effect<A, E | CallFailed, R> =>
    Effect.catchAll(attempt, (error) => {
      if (!(error instanceof CallFailed) || error.kind !== "transient") return Effect.fail(error);
      const spent = progress() > furthest ? 0 : retries;
      const wait = error.retryAfterMillis ?? FIRST_WAIT_MILLIS * 2 ** spent;
      if (wait > LONGEST_WAIT_MILLIS)
        return refusal(error.summary, `The server asks for a wait: run again in ${Math.ceil(wait / 60_000)} minutes`);
      if (spent === RETRIES) return Effect.fail(error);
      return Effect.andThen(Effect.sleep(Math.max(0, wait)), after(spent + 1, Math.max(furthest, progress())));
    });
  return Effect.suspend(() => after(0, progress()));
};

export const jsonIn = <A, I>({ body }: HttpResponse, schema: Schema.Schema<A, I>): Effect.Effect<A, CallFailed> =>
  Effect.mapError(Schema.decodeUnknown(Schema.parseJson(schema))(body), () =>
    refusal("the answer is not what the service's API gives", "Check the service's address, and any proxy"),
  );

const basic = ({ username, password }: URL): string | undefined =>
  username === "" ? undefined : `Basic ${Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64")}`;

export const openWeb = (env: Environment): Effect.Effect<Web, never, Scope.Scope> =>
  Effect.map(openHttp(env), (http) => {
    const answers = new Map<string, HttpResponse>();
    const oneAtATime = keyedLock();

    const send: Web["send"] = (get, into) =>
      Effect.gen(function* () {
        if (!/^https?:/i.test(get.url) || !URL.canParse(get.url)) return yield* refusal("its address is not a URL");
        const url = new URL(get.url);
        // GitHub refuses a request with no user agent.
        const headers = { "user-agent": "titer", "accept-encoding": "identity", ...get.headers };
        const response = yield* follow(http, { url, headers, into }, get.authorization ?? basic(url));
        const { status } = response;
        if (status === 200 || status === 206) return response;
        const retryAfterMillis = retryAfterOf(response);
        return yield* get.explain?.(response) ??
          new CallFailed({ kind: kindOfStatus(status), summary: `HTTP ${status}`, status, retryAfterMillis });
      });

    const read: Web["text"] = (get) =>
      Effect.suspend(() => {
        const pieces: Buffer[] = [];
        const collect = async (body: AsyncIterable<Buffer>): Promise<void> => {
          let bytes = 0;
          for await (const piece of body) {
            bytes += piece.length;
            if (bytes > MOST_TEXT_BYTES) throw refusal("the service's answer is too long");
            pieces.push(piece);
          }
        };
        return Effect.map(send(get, collect), (head) => ({ ...head, body: Buffer.concat(pieces).toString() }));
      });

    const text: Web["text"] = (get) =>
      oneAtATime(
        get.url,
        Effect.suspend(() => Effect.fromNullable(answers.get(get.url))).pipe(
          Effect.orElse(() => retrying(read(get))),
          Effect.tap((answer) => answers.set(get.url, answer)),
        ),
      );

    return { send, text };
  });
