// Writes a bundle's CITATION.cff (format 1.2.0). The authors and the licence come from the user, or are marked as not
// stated.
import { isDeepStrictEqual } from "node:util";
import * as Arr from "effect/Array";
import { stringify } from "yaml";
import { type Author, ORCID_URL, orcidOf } from "../../project/authors.ts";
import { type BundleContents, titleOf } from "./index-file.ts";
import { isOpenLicence, licenceUrl } from "./licences.ts";

export const NOT_STATED = "Not stated";

const licenceFields = (license: string | null): object => {
  if (isOpenLicence(license)) return { license };
  return license !== null && licenceUrl(license)
    ? { "license-url": license }
    : { abstract: `Licence: ${license ?? NOT_STATED}` };
};

const authorFields = (author: Author): object =>
  typeof author === "string"
    ? { name: author }
    : {
        "given-names": author.given_names,
        "family-names": author.family_names,
        orcid: author.orcid && ORCID_URL + orcidOf(author),
        affiliation: author.affiliation,
      };

export const citationFile = (contents: BundleContents): string => {
  const { authors, license } = contents.citation;
  return stringify(
    {
      "cff-version": "1.2.0",
      message: "Please cite these results with the bundle's id, which is the SHA-256 of manifest-sha256.txt.",
      type: "dataset",
      title: titleOf(contents),
      authors: (authors.length > 0 ? Arr.dedupeWith(authors, isDeepStrictEqual) : [NOT_STATED]).map(authorFields),
      "date-released": contents.date,
      ...licenceFields(license),
    },
    { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 },
  );
};
