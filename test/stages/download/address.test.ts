import { expect, test } from "vitest";
import { remoteFrom } from "../../../stages/download/address.ts";

const BUNDLE = `0x${"a".repeat(32)}`;
const github = (revision, path) => ({ kind: "github", repository: "o/r", revision, path });
const hub = (more = {}) => ({ kind: "huggingface", repository: "o/d", split: "", ...more });
const url = (address) => ({ kind: "url", urls: [address] });

test.each([
  ["https://github.com/o/r/tree/main/data/my%20notes/", github("main", "data/my notes")],
  ["https://github.com/o/r/blob/v1/a.csv?plain=1#L3", github("v1", "a.csv")],
  ["https://github.com/o/r/raw/refs/heads/main/a.csv", github("main", "a.csv")],
  ["github.com/o/r.git", github(undefined, "")],
  ["github:o/r@v1/data/a", github("v1", "data/a")],
  ["github:o/r", github(undefined, "")],
  ["https://github.com/o/r/releases/download/v1/a.zip", url("https://github.com/o/r/releases/download/v1/a.zip")],
  ["hf:o/d", hub()],
  ["huggingface:o/d@v1/en/test", hub({ revision: "v1", config: "en", split: "test" })],
  ["https://huggingface.co/datasets/o/d?row=1", hub()],
  ["https://huggingface.co/datasets/o/d/viewer/en/test", hub({ config: "en", split: "test" })],
  ["https://huggingface.co/datasets/o/d/tree/refs%2Fconvert%2Fparquet", hub({ revision: "refs/convert/parquet" })],
  [
    "https://huggingface.co/datasets/o/d/blob/main/a.csv",
    url("https://huggingface.co/datasets/o/d/resolve/main/a.csv"),
  ],
  [
    "https://huggingface.co/datasets/o/d/resolve/main/a.csv",
    url("https://huggingface.co/datasets/o/d/resolve/main/a.csv"),
  ],
  ["https://drive.google.com/file/d/1a_B/view?usp=sharing", { kind: "google_drive", id: "1a_B" }],
  ["https://drive.google.com/uc?export=download&id=1a_B", { kind: "google_drive", id: "1a_B" }],
  [`https://worksheets.codalab.org/bundles/${BUNDLE}`, { kind: "codalab", bundle: BUNDLE, path: "" }],
  [
    `https://worksheets.codalab.org/rest/bundles/${BUNDLE}/contents/blob/a/b`,
    { kind: "codalab", bundle: BUNDLE, path: "a/b" },
  ],
  [" https://example.org/a.csv?v=1\n", url("https://example.org/a.csv?v=1")],
  ["data/notes.csv", undefined],
  ["C:\\data\\notes.csv", undefined],
])("%s", (typed, remote) => {
  expect(remoteFrom(typed)).toEqual(remote);
});
