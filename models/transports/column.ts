// The protocol and the transport of `api: column`, whose replies are already in the data. The cell is part of the
// request, so an edited cell is a new request, and every other row keeps its recorded reply.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { RawResponse } from "../../base/http/exchange.ts";
import type { Protocol, Question } from "../protocol.ts";
import { replyOf } from "../reply.ts";
import type { Transport } from "../transport.ts";

export const cellIn = ({ fields = {} }: Question): RawResponse => ({
  status: 200,
  body: Object.values(fields)[0] ?? "",
});

export const columnProtocol: Protocol = {
  description: "Outputs that are already in a column of the data",
  transport: "column",
  route: () => "",
  parameters: () => ({}),
  body: (_, { prompt, fields }) => JSON.stringify({ prompt, fields }),
  read: ({ body }) => Either.right(replyOf([{ outcome: "answered", text: body }])),
};

export const columnTransport: Transport = {
  isLocal: true,
  isLanguageModel: false,
  readinessCheck: () => undefined,
  open: () => Effect.succeed(() => ({ host: "column", send: ({ question }) => Effect.succeed(cellIn(question)) })),
};
