// The kinds of entry that the ledger holds, and how each is stored in a line of a segment.
// To add a kind, add a member to `LedgerEntry`, its tag to `StoredEntry`, and a case to `toStored` and `fromStored`.
import * as Schema from "effect/Schema";

interface Recorded {
  /** The digest that the entry is looked up by. Each kind derives its keys differently, so two kinds never share one. */
  readonly key: string;
  /** When it was recorded, in milliseconds since 1970. */
  readonly at: number;
  readonly body: string;
}

/** A model's reply to one request. Its `body` is the HTTP response's. */
export interface ReplyEntry extends Recorded {
  /** How long the call took. */
  readonly millis: number;
  /** The HTTP status. */
  readonly status: number;
  /** The bundle that it was imported from. If set, `body` is the reply's content and `at` is the time of the import. */
  readonly bundle?: string | undefined;
  /** The subfolder that it goes to in a remote store. */
  readonly shelf?: string | undefined;
}

export type LedgerEntry =
  | (ReplyEntry & { readonly kind: "reply" })
  /** One instance's values of a metric that is slow to compute. Its `body` holds them as JSON. */
  | (Recorded & { readonly kind: "values" });

export type EntryKind = LedgerEntry["kind"];

export type EntryOf<Kind extends EntryKind> = Extract<LedgerEntry, { readonly kind: Kind }>;

/** The subfolder of a remote store that holds metric values. */
export const VALUES_SUBFOLDER = "values";

/** An entry in a segment of format 1. A reply has no `kind`, so its line has the same checksum in every release. */
export const StoredEntry = Schema.Struct({
  key: Schema.String,
  at: Schema.Number,
  millis: Schema.Number,
  status: Schema.Int,
  body: Schema.String,
  bundle: Schema.optional(Schema.String),
  shelf: Schema.optional(Schema.String),
  kind: Schema.optional(Schema.Literal("values")),
});
export type StoredEntry = typeof StoredEntry.Type;

/**
 * Format 1 requires these fields in every line, and the first release takes a line without them for damage. Entries
 * that are not replies are stored with them, so that colleagues who run that release can still share a store.
 */
const PLACEHOLDERS = { millis: 0, status: 200 };

export const toStored = (entry: LedgerEntry): StoredEntry => {
  switch (entry.kind) {
    case "reply": {
      const { kind, ...reply } = entry;
      return reply;
    }
    case "values": {
      const { key, at, body, kind } = entry;
      return { key, at, ...PLACEHOLDERS, body, shelf: VALUES_SUBFOLDER, kind };
    }
  }
};

/** The first release stores no `kind`. It marks metric values only by their subfolder. */
export const fromStored = (stored: StoredEntry): LedgerEntry => {
  const { key, at, body, shelf, kind = shelf === VALUES_SUBFOLDER ? "values" : "reply" } = stored;
  switch (kind) {
    case "reply":
      return { ...stored, kind };
    case "values":
      return { key, at, body, kind };
  }
};
