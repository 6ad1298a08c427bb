// When each segment from another store first came here. The time decides which of two replies wins, so it is kept in
// files, where every index finds the same one. It is kept twice: as a bare number, which the first release reads, and
// with a checksum. The bare number is read only if the other is missing or damaged. These functions throw.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readChecked, writeChecked } from "./checksum.ts";
import { linkIfAbsent, writeDurably } from "./durable-file.ts";
import type { Folder } from "./folder.ts";

const pathsOf = ({ arrivals }: Folder, segment: string): [bare: string, checked: string] => [
  join(arrivals, segment),
  join(arrivals, `${segment}.checked`),
];

export const hasArrived = (folder: Folder, segment: string): boolean => pathsOf(folder, segment).some(existsSync);

/** Records `now()` as the time, if the segment has none yet. */
export const arrivalOf = (folder: Folder, segment: string, now: () => number): number => {
  const [bare, checked] = pathsOf(folder, segment);
  const known = readChecked(checked);
  if (known !== undefined) return Number(known);
  if (!folder.overlay && !existsSync(bare)) writeDurably(bare, `${now()}\n`, linkIfAbsent);
  const time = (existsSync(bare) && Number(readFileSync(bare, "utf8"))) || now();
  if (!folder.overlay) writeChecked(checked, String(time));
  return time;
};

export const forgetArrival = (folder: Folder, segment: string): void => {
  for (const path of pathsOf(folder, segment)) rmSync(path, { force: true });
};
