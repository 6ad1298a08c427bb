// What the `titer store` commands print.

import { columnsFor } from "../../base/text-table.ts";
import { counted, grouped, listed, size } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Added } from "../../jobs/store/add.ts";
import type { Checkup } from "../../jobs/store/fsck.ts";
import type { Collected } from "../../jobs/store/gc.ts";
import type { Pulled } from "../../jobs/store/pull.ts";
import type { Purged } from "../../jobs/store/purge.ts";
import type { Pushed } from "../../jobs/store/push.ts";
import type { Stats } from "../../jobs/store/stats.ts";
import type { Total } from "../../jobs/store/totals.ts";

const blobsText = ({ count, bytes }: Total): string => `${counted(count, "blob")} (${size(bytes)})`;

const repliesText = (count: number): string => counted(count, "reply", "replies");

export const statsText = ({ store, ledger, blobs, manifests }: Stats): string => {
  const rows = [
    ["Benchmark", "Access", "Replies", "Size"],
    ...ledger.map(({ benchmark, access, replies, bytes }) => [
      benchmark ?? "unknown",
      access ?? "not set",
      grouped(replies),
      size(bytes),
    ]),
  ];
  const total = ledger.reduce((sum, { replies }) => sum + replies, 0);
  return [
    `${store} holds ${repliesText(total)}, ${blobsText(blobs)} and ${counted(manifests, "manifest")}.`,
    ...(ledger.length > 0 ? ["", ...rows.map(columnsFor(rows, ["left", "left", "right", "right"]))] : []),
  ].join("\n");
};

export const checkupText = ({ ok, blobs, replies, damage }: Checkup): string =>
  [
    ...damage,
    `Checked ${counted(blobs, "blob")} and ${repliesText(replies)}: ${ok ? "all are sound" : "damage was found"}.`,
  ].join("\n");

export const collectedText = ({ busy, removed }: Collected): string =>
  busy
    ? "Another command is using the store, so nothing was removed. Try again when it ends."
    : `Removed ${blobsText(removed)} that no manifest cites. Every reply is kept.`;

const MOST_LISTED = 20;

export const addedText = ({ added }: Added): string =>
  [
    ...(added.length > MOST_LISTED ? [] : added.map(({ file, digest }) => `${shortId(digest)}  ${file}`)),
    `Added ${counted(added.length, "file")}. The store finds each by its digest, and gc keeps them.`,
  ].join("\n");

export const purgedText = ({ benchmark, blobs, replies, left, remote }: Purged): string =>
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

export const pushedText = ({ remote, replies, bytes, withheld }: Pushed): string => {
  const kept = withheld.reduce((sum, each) => sum + each.replies, 0);
  const sent = replies > 0 ? `${repliesText(replies)} (${size(bytes)})` : "nothing new";
  return [
    ...withheld.map(({ why }) => why),
    `Pushed ${sent} to ${remote}${kept > 0 ? `, and withheld ${repliesText(kept)}` : ""}.`,
  ].join("\n");
};

export const pulledText = ({ remote, replies, bytes, damage, others }: Pulled): string =>
  [
    ...damage,
    `Pulled ${replies > 0 ? `${repliesText(replies)} (${size(bytes)})` : "nothing new"} from ${remote}.`,
    ...(others.length > 0
      ? [`It also has ${listed(others)}, which this project doesn't use. To pull one, name it.`]
      : []),
  ].join("\n");
