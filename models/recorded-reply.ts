// Converts between a reply and its entry in the ledger, including replies that were imported from a bundle or from
// HELM.
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import { StoreError } from "../cache/errors.ts";
import type { ReplyEntry } from "../cache/ledger-entry.ts";
import type { Api, Endpoint } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";
import { Reply } from "./reply.ts";

const readImported = Schema.decodeUnknownEither(Schema.parseJson(Reply));

export const replyIn = (entry: ReplyEntry, api: Api): Either.Either<Reply, StoreError> => {
  const reply: Either.Either<Reply, unknown> =
    entry.bundle === undefined ? PROTOCOLS[api].read(entry) : readImported(entry.body);
  return Either.mapLeft(reply, (cause) => new StoreError({ doing: "read a recorded reply", cause }));
};

/** A bundle holds a reply's content and not the provider's body, so that is what an import records. */
export const importedEntry = (key: string, reply: Reply, bundle: string, at: number): ReplyEntry => ({
  key,
  at,
  millis: 0,
  status: 200,
  body: JSON.stringify(reply),
  bundle,
});

const FROM_HELM = "imported from HELM ";

/** The identity of replies that HELM recorded. No server has it, so they never answer a live model's requests. */
export const helmEndpoint = (files: string): Endpoint => ({ revision: FROM_HELM + files });

export const isFromHelm = (endpoint: Endpoint): boolean =>
  "revision" in endpoint && endpoint.revision.startsWith(FROM_HELM);
