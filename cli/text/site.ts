// What `titer report` and `titer serve` print.
import { join } from "node:path";
import { counted, size } from "../../base/wording.ts";
import type { Reported, Serving } from "../../jobs/results/report.ts";

export const reportText = ({ suite, path, files, bytes, results }: Reported): string => {
  const withheld = results.filter(({ text }) => !text).length;
  const contents = `${counted(results.length, "result")}${withheld > 0 ? `, ${withheld} without text` : ""}`;
  return [
    `Wrote the report of suite ${suite} (${contents}) in ${counted(files, "file")}, ${size(bytes)}.`,
    `Open ${join(path, "index.html")} in a browser.`,
  ].join("\n");
};

export const servingText = ({ suite, url, secret }: Serving): string =>
  [
    `Suite ${suite} is at ${url}`,
    ...(secret ? ["Keep that address to yourself: it shows text that is not marked public."] : []),
    "Press Ctrl-C to stop.",
  ].join("\n");
