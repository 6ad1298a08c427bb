// Writes a bundle's .zenodo.json, which is the metadata of a deposit in the form that Zenodo's API takes.
import * as Arr from "effect/Array";
import { isPrivate } from "../../base/access.ts";
import { counted } from "../../base/wording.ts";
import { type Author, orcidOf } from "../../project/authors.ts";
import { NOT_STATED } from "./citation-file.ts";
import { type BundleContents, titleOf } from "./index-file.ts";
import { isOpenLicence, spdxSpelling } from "./licences.ts";
import { bundledSources } from "./sources.ts";

const creator = (author: Author): object =>
  typeof author === "string"
    ? { name: author }
    : {
        name: [author.family_names, author.given_names].filter(Boolean).join(", "),
        affiliation: author.affiliation,
        orcid: orcidOf(author),
      };

export const zenodoMetadata = (contents: BundleContents): object => {
  const { citation, date, results, replaces } = contents;
  const license = spdxSpelling(citation.license ?? "");
  const hasPrivateText = results.some(({ text, manifest }) => text && isPrivate(manifest.benchmark.access));
  const urls = Arr.dedupe(bundledSources(results).flatMap(({ url }) => url ?? []));
  return {
    upload_type: "dataset",
    title: titleOf(contents),
    creators: (citation.authors.length > 0 ? citation.authors : [NOT_STATED]).map(creator),
    description: `${counted(results.length, "evaluation")} of language models, made with Titer. The command "titer verify" derives the scores again from the recorded replies. Sources keep their own licences, which NOTICES.md lists.`,
    publication_date: date,
    // Zenodo gives an open deposit a default licence if it names none, and only the authors may choose one.
    ...(isOpenLicence(license) && !hasPrivateText ? { access_right: "open", license } : { access_right: "closed" }),
    keywords: Arr.dedupe(results.map(({ manifest }) => manifest.benchmark.name)),
    ...(urls.length > 0 && {
      related_identifiers: urls.map((identifier) => ({ identifier, relation: "isDerivedFrom", scheme: "url" })),
    }),
    ...(replaces && { notes: `This replaces the bundle ${replaces}.` }),
  };
};
