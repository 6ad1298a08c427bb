// Writes a bundle's CITATION.cff (format 1.2.0). The authors and the licence come from the user, or are marked as not
// stated.
import { stringify } from "yaml";
import { type BundleContents, titleOf } from "./index-file.ts";

export const NOT_STATED = "Not stated";

/**
 * CITATION.cff accepts only the SPDX ids that existed when its version was published. These are the ones commonly used
 * for data. Any other licence is written as plain text.
 */
const SPDX_ID =
  /^(CC0-1\.0|CC-BY(-NC)?(-SA|-ND)?-[34]\.0|ODbL-1\.0|ODC-By-1\.0|PDDL-1\.0|CDLA-(Permissive|Sharing)-1\.0|MIT|ISC|Apache-2\.0|BSD-[23]-Clause|MPL-2\.0|Unlicense|[AL]?GPL-3\.0-(only|or-later))$/;

export const licenceUrl = (license: string): string | undefined => {
  if (SPDX_ID.test(license)) return `https://spdx.org/licenses/${license}`;
  return /^https?:\/\/[\w.~:/?#@!$&'()*+,;=%-]+$/.test(license) ? license : undefined;
};

const licenceFields = (license: string | null): object => {
  if (license !== null && SPDX_ID.test(license)) return { license };
  return license !== null && licenceUrl(license)
    ? { "license-url": license }
    : { abstract: `Licence: ${license ?? NOT_STATED}` };
};

export const citationFile = (contents: BundleContents): string => {
  const { authors, license } = contents.citation;
  return stringify(
    {
      "cff-version": "1.2.0",
      message: "Please cite these results with the bundle's id, which is the SHA-256 of manifest-sha256.txt.",
      type: "dataset",
      title: titleOf(contents),
      // Authors are written as entities, because a name can't be split into given and family names without guessing.
      authors: (authors.length > 0 ? [...new Set(authors)] : [NOT_STATED]).map((name) => ({ name })),
      "date-released": contents.date,
      ...licenceFields(license),
    },
    { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 },
  );
};
