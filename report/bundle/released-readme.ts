// The README of a bundle of format 1 or 2. `verify` compares it byte for byte, so it must never change.
import { markdownText } from "../../base/escaping.ts";
import { shortId } from "../../cache/digest.ts";
import { authorName } from "../../project/authors.ts";
import { NOT_STATED } from "./citation-file.ts";
import { type BundleContents, manifestPath, titleOf } from "./index-file.ts";

const LEADERBOARD_LINE = " The leaderboard is at [report/index.html](report/index.html), which needs no network.";

const LEADERBOARD_ROWS = `| \`report/\`, \`figures/\` | The leaderboard as a web page, and its figures as SVG |
| \`leaderboard.json\` | The leaderboard's own manifest: the results that it cites, the prices that it assumes, and its standings |
`;

export const releasedReadme = (contents: BundleContents): string => {
  const { format, suite, date, citation, results } = contents;
  const rows = results.map(
    ({ id, manifest: { name, status }, text }) =>
      `| ${markdownText(name)} | [${shortId(id)}](${manifestPath(id)}) | ${status} | ${text ? "included" : "withheld"} |`,
  );
  return `# ${markdownText(titleOf(contents))}

The results of the suite ${markdownText(suite)}, as of ${date}, with what produced them. The scores are in
[tables/results.md](tables/results.md).${format > 1 ? LEADERBOARD_LINE : ""}

- Authors: ${markdownText(citation.authors.map(authorName).join("; ") || NOT_STATED)}
- Licence: ${markdownText(citation.license ?? NOT_STATED)}. Data from elsewhere keeps its own terms.

| Run | Manifest | Status | Text |
|---|---|---|---|
${rows.join("\n")}

## How to check it

BUNDLE is the zip file, or the folder that holds \`bagit.txt\`. Neither command needs a network or a key.

\`\`\`sh
titer verify BUNDLE   # checks every digest, and derives the prompts, verdicts and scores again
titer import BUNDLE   # takes it into a project, to add a metric or a model without paying for these calls
\`\`\`

The bundle's id is the SHA-256 of \`manifest-sha256.txt\`. Compare it with the one that the paper prints. Without Titer,
\`sha256sum -c manifest-sha256.txt\` in that folder finds damage.

Verifying shows that the scores follow from the recorded replies. It can't show that a provider really gave those
replies, or that a model would give them again. Where the text is withheld, it shows only that the scores follow from
the per-instance values, and whoever holds the data can check the rest.

## What is here

| Path | Content |
|---|---|
| \`tables/\` | The scores, as CSV, Markdown and LaTeX |
${format > 1 ? LEADERBOARD_ROWS : ""}| \`values/\` | Each instance's values, in a CSV file named after its manifest |
| \`manifests/\` | For each result, the digests of its inputs and outputs, its settings and its scores |
| \`sources/\` | Benchmark files, data and templates, unless the text is withheld |
| \`outputs/\` | What each stage gave, a JSON line per instance. Only values and scores, if the text is withheld |
| \`bundle.json\`, \`ro-crate-metadata.json\`, \`CITATION.cff\` | The list of results, their lineage as an RO-Crate, and how to cite them |
`;
};
