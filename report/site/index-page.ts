// Builds index.html. It contains the page's script, its style and the leaderboard, so it can be shared on its own.

import { createHash } from "node:crypto";
import { listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { nodesOf } from "../../manifests/cited.ts";
import { showEndpoint, showSample } from "../../manifests/inputs.ts";
import { RUNTIME } from "../../stages/metric/listing.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { scriptSafeJson } from "./chunks.ts";
import type { Live, Overview, ResultSummary } from "./data.ts";
import { flipsPartOf, hasPerturbations } from "./flips.ts";
import type { ShownResult } from "./result-files.ts";

/** scripts/page.ts builds these two from the page/ folder, and the build inserts them here. */
declare const TITER_PAGE_SCRIPT: string;
declare const TITER_PAGE_STYLE: string;

export const INDEX_FILE = "index.html";

/** The first lines of every report. They tell a report from an index.html of the user's own. */
export const SIGNATURE =
  '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="Titer">\n';

const hashSource = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/**
 * The Content Security Policy. Only the page's own code may run, text cannot become markup, and nothing can be sent
 * out.
 */
const policyFor = (script: string, style: string): string =>
  [
    "default-src 'none'",
    `script-src ${hashSource(script)} 'strict-dynamic'`,
    `style-src ${hashSource(style)}`,
    "img-src data:",
    "media-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types titer-data",
  ].join("; ");

const summaryOf = ({
  id,
  manifest,
  manifest: { benchmark, data, sample, model, scores },
  runtime,
}: ShownResult): ResultSummary => ({
  part: shortId(id),
  access: benchmark.access,
  data: listed(
    data.map(({ file }) => file.split("/").at(-1) || file),
    3,
  ),
  sample: showSample(sample),
  trials: sample.trials,
  endpoint: `${model.api}, ${showEndpoint(model)}`,
  served: model.served.map((each) => each.model),
  outcomes: Object.entries(model.outcomes),
  // A result imported from HELM uses the time that HELM recorded.
  runtime: runtime ?? scores[RUNTIME]?.mean ?? null,
  rows: nodesOf(manifest, "instances").map(({ output }) => shortId(output.digest)),
  ...(hasPerturbations(manifest) && { flips: flipsPartOf(id) }),
});

export const indexPage = (board: Leaderboard, results: readonly ShownResult[], live?: Live): string => {
  const [script, style] = [TITER_PAGE_SCRIPT, TITER_PAGE_STYLE];
  const overview: Overview = {
    board,
    results: Object.fromEntries(results.map((result) => [result.id, summaryOf(result)])),
    ...(live && { live }),
  };
  return `${SIGNATURE}<meta http-equiv="Content-Security-Policy" content="${policyFor(script, style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Leaderboard</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript>This report needs JavaScript. "titer export" writes its tables as plain files.</noscript>
<script type="application/json" id="overview">${scriptSafeJson(overview)}</script>
<script>${script}</script>
</body>
</html>
`;
};
