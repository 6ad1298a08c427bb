// Writes a bundle's README, for a reviewer who has only the bundle and may never have heard of Titer.

import { markdownText } from "../../base/escaping.ts";
import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { authorName } from "../../project/authors.ts";
import type { Aggregation } from "../leaderboard/aggregation.ts";
import { NOT_STATED } from "./citation-file.ts";
import { HEAD_TO_HEAD_PATH } from "./head-to-head.ts";
import { type BundleContents, type BundledResult, instancesPath, manifestPath, titleOf } from "./index-file.ts";
import { showsText } from "./sources.ts";

const textCell = (result: BundledResult): string => {
  if (showsText(result)) return `[table](${instancesPath(result)})`;
  return result.text ? "replies only, as a source is left out" : "withheld";
};

const resultRow = (result: BundledResult): string =>
  `| ${markdownText(result.manifest.name)} | [${shortId(result.id)}](${manifestPath(result.id)}) | ${result.manifest.status} | ${textCell(result)} |`;

/** The bundle's `verify` report repeats this, since no check can see an attempt that was discarded. */
export const otherResultsNote = ({ other_results = [] }: BundleContents): string =>
  other_results.length === 0
    ? "By its author's word, the project's log holds no other result for these benchmarks."
    : `By its author's word, the project's log also holds ${other_results.map(({ benchmark, count }) => `${counted(count, "other result")} for ${benchmark}`).join(", ")}. These may be pilots, earlier versions or other models.`;

const LEFT_OUT = `
Some sources are cited by their URL and digest, and are not here: see [NOTICES.md](NOTICES.md). Add \`--fetch\` to
\`titer verify\` to download them, which makes the check complete. \`titer import\` downloads them too.
`;

const HEAD_TO_HEAD = `Judges also compared the replies of some of these results. See [${HEAD_TO_HEAD_PATH}](${HEAD_TO_HEAD_PATH}).\n\n`;

export const readme = (contents: BundleContents, titer: Aggregation["titer"]): string => {
  const { suite, date, citation, results, replaces } = contents;
  const example = shortId(results[0]?.id ?? "");
  return `# ${markdownText(titleOf(contents))}

These are the results of the suite ${markdownText(suite)}, as of ${date}, with what produced them. They were made with Titer,
a command-line program that evaluates language models on medical benchmarks. It records every prompt and reply, so that
anyone can derive the scores again without calling a model.

- Authors: ${markdownText(citation.authors.map(authorName).join("; ") || NOT_STATED)}
- Licence: ${markdownText(citation.license ?? NOT_STATED)}. Each source keeps its own terms, which [NOTICES.md](NOTICES.md) lists.
- Made by: Titer ${markdownText(titer.version)}, whose code has the digest ${markdownText(titer.code)}
${replaces ? `- Replaces: the bundle ${replaces}\n` : ""}
## Read it without Titer

Start with the scores in [tables/results.md](tables/results.md), or open [report/index.html](report/index.html) in a
browser, which needs no network. A result's table below opens in a spreadsheet. It has a row for each instance, with
its prompt, reply, reference and scores.

| Run | Manifest | Status | Prompts and replies |
|---|---|---|---|
${results.map(resultRow).join("\n")}

${contents.headToHeads?.length ? HEAD_TO_HEAD : ""}${markdownText(otherResultsNote(contents))}

The bundle's id is the SHA-256 of \`manifest-sha256.txt\`, in the folder above this one. Compare it with the id that the
paper prints. In that folder, \`sha256sum -c manifest-sha256.txt\` finds any damaged file.

## Check it with Titer

You need Node.js 20.18 or later, and Titer ${markdownText(titer.version)} or later. Titer's own README says how to install it.
BUNDLE is the zip file, or the folder that holds \`bagit.txt\`. These commands need no network and no key.

\`\`\`sh
titer verify BUNDLE    # checks every digest, and derives the prompts, scores, tables and figures again
titer explain BUNDLE   # lists the results
titer explain BUNDLE ${example}   # shows what produced one; add --instance id0 for one instance
\`\`\`
${results.some(({ leftOut }) => leftOut) ? LEFT_OUT : ""}
If a file BUNDLE.sig came with it, \`titer verify BUNDLE --signers FILE\` also checks who signed it. FILE lists the
authors' public SSH keys, in OpenSSH's \`allowed_signers\` format. Get the keys from somewhere that you trust.

Verifying shows that the scores follow from the recorded replies. It can't show that a provider really gave those
replies, or that a model would give them again. Where the text is withheld, it shows only that the scores follow from
the per-instance values, and whoever holds the data can check the rest.

## Repeat it on your own model

Run these in an empty folder. They repeat each benchmark whose text is not withheld, on the same samples.

\`\`\`sh
titer import BUNDLE          # writes titer.yaml and the benchmarks, and takes in the recorded replies
titer status                 # says that the runs are up to date
titer run --add-model mine   # first declare "mine" under "models" in titer.yaml, with its base_url
\`\`\`

## What is here

| Path | Content |
|---|---|
| \`tables/\`, \`figures/\` | The scores as CSV, Markdown and LaTeX, and the figures as SVG and PDF |
| \`numbers.tex\`, \`methods.md\` and the files beside them | What the paper's text is built from |
| \`report/\` | The leaderboard as a web page |
| \`instances/\` | For each result with text, the table of its prompts, replies, references and scores |
| \`values/\` | Each instance's values, in a CSV file named after its manifest |
| \`manifests/\` | For each result, the digests of its inputs and outputs, its settings and its scores |
| \`leaderboard.json\` | The leaderboard's own manifest: the results that it cites, the prices that it assumes, and its standings |
| \`sources/\` | Benchmark files, data and templates, unless they are withheld or left out |
| \`outputs/\` | What each stage gave, a JSON line per instance. Only values and scores, if the text is withheld |
| \`bundle.json\`, \`ro-crate-metadata.json\` | The list of results, and their lineage as an RO-Crate |
| \`CITATION.cff\`, \`.zenodo.json\`, \`NOTICES.md\` | How to cite it, its metadata for Zenodo, and its sources' licences |
`;
};
