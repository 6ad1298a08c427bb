// Which protocols have a batch API, and which models use it.
import type { Api, Model } from "../model.ts";
import { PROTOCOLS } from "../protocols.ts";
import type { BatchApi } from "./batch-api.ts";

export const BATCH_APIS: Readonly<Partial<Record<Api, BatchApi>>> = Object.fromEntries(
  Object.entries(PROTOCOLS).map(([api, { batchApi }]) => [api, batchApi]),
);

/** Most servers that speak OpenAI's protocols have no batch API, so `--batch` covers only the two providers themselves. */
export const usesBatches = ({ connection, provider }: Model, flag: boolean): boolean =>
  connection?.batch ?? (flag && (provider === "openai" || provider === "anthropic"));
