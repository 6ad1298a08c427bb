// Compares a bundle's page with the one that its results give. A page is data and the code that shows it. The data is
// compared by value. The code could show anything, so it must be this release's own or a known earlier one.
import { isDeepStrictEqual } from "node:util";
import { isObject, parseJson } from "../../../base/json.ts";
import { digestOf } from "../../../cache/digest.ts";
import { scriptSafeJson } from "../../site/chunks.ts";

/** "same values" means that everything in the file is right, but this release writes more fields. */
export type PageComparison = "same" | "same values" | "different" | "unknown code";

/**
 * The digest of each released index.html without its data: its markup, style and script. Add a release's digest when
 * the page first changes after it. The release suite fails until then.
 */
const RELEASED_PAGES: readonly string[] = [
  // The first build that wrote a leaderboard.
  "sha256:9fa4998a7d9b0a2e0fb2060c2f8aecca4a926df3e4c10b64062439d0a6305a59",
  // Titer 0.1.0, commit 06e198f.
  "sha256:d70138a02e48dc53dbfc36754fd633fed569ea0272617ab7f45045edace3094f",
];

const OVERVIEW = /(?<=<script type="application\/json" id="overview">)[^<]*/;
const DATA_SCRIPT = /^document\.currentScript\.titerData = (.*);\n$/s;

/** The fields that the page's data has gained since format 1, by their paths. A path leaves out positions in lists. */
const ADDED_FIELDS: readonly RegExp[] = [
  /^\.results\.[^.]+\.rows$/,
  /^\.(groupMetric|templates)$/,
  /^\.instances\.(metrics|right|media)$/,
  /^\.completions\.finish$/,
  /^\.verdicts\.(explanations|items)$/,
];

/** Whether `found` equals `expected`, except that it may lack the added fields. */
const isPartOf = (found: unknown, expected: unknown, path = ""): boolean => {
  if (Array.isArray(found) && Array.isArray(expected))
    return found.length === expected.length && found.every((item, index) => isPartOf(item, expected[index], path));
  if (isObject(found) && isObject(expected))
    return (
      Object.keys(found).every((key) => Object.hasOwn(expected, key)) &&
      Object.entries(expected).every(([key, value]) =>
        Object.hasOwn(found, key)
          ? isPartOf(found[key], value, `${path}.${key}`)
          : ADDED_FIELDS.some((field) => field.test(`${path}.${key}`)),
      )
    );
  return isDeepStrictEqual(found, expected);
};

const compareJson = (found = "", expected = ""): PageComparison => {
  if (found === expected) return "same";
  const value = parseJson(found);
  // If a key appeared twice, a person could read one score in the file while Titer parsed another.
  const isPlain = value !== undefined && scriptSafeJson(value) === found;
  return isPlain && isPartOf(value, parseJson(expected)) ? "same values" : "different";
};

const codeOf = (page: string): string => digestOf(page.replace(OVERVIEW, ""));

export const comparePages = (found: string, expected: string): PageComparison =>
  [codeOf(expected), ...RELEASED_PAGES].includes(codeOf(found))
    ? compareJson(OVERVIEW.exec(found)?.[0], OVERVIEW.exec(expected)?.[0])
    : "unknown code";

export const compareDataFiles = (found: string, expected: string): PageComparison =>
  compareJson(DATA_SCRIPT.exec(found)?.[1], DATA_SCRIPT.exec(expected)?.[1]);
