import { expect, test } from "vitest";
import { parse } from "yaml";
import { mayBeRerendered } from "../../../report/bundle/check/files.ts";
import { citationFile } from "../../../report/bundle/citation-file.ts";
import { notices } from "../../../report/bundle/notices.ts";
import { licenceWarnings } from "../../../report/bundle/sources.ts";
import { zenodoMetadata } from "../../../report/bundle/zenodo.ts";
import { sha256 } from "../../support/folder.ts";

const GITHUB = "https://raw.githubusercontent.com";
const cited = (file: string) => ({ file, digest: `sha256:${sha256(file)}`, bytes: 1 });

const contentsOf = ({ data = ["data.csv"], license = undefined, access = "public", text = true, citation = {} }) => {
  const manifest = {
    benchmark: { name: "cases", access, ...cited("bench.yaml") },
    about: { license },
    data: data.map(cited),
    prompt: cited("prompt.txt"),
    wording: [cited(`${GITHUB}/stanford-crfm/helm/abc/specs.py`)],
    nodes: [],
  };
  const stated = { title: null, authors: [], license: null, ...citation };
  return { suite: "paper", date: "2026-03-01", citation: stated, results: [{ manifest, text }] } as never;
};

const warningsFor = (options) => licenceWarnings((contentsOf(options) as { results: never }).results);

test("a source gets a warning unless its licence is known to allow copies, or its text is withheld", () => {
  expect(warningsFor({ license: "CC BY 4.0" })).toEqual([]);
  expect(warningsFor({ text: false })).toEqual([]);
  expect(warningsFor({})).toEqual([expect.stringContaining('state its "license"')]);
  expect(warningsFor({ license: "For internal use" })).toEqual([expect.stringContaining("For internal use")]);
  // The benchmark's licence doesn't cover a third party's copy of its database.
  const data = [`${GITHUB}/glee4810/EHRSQL/abc/test.json`, "https://github.com/raulista1997/benchmarkdata/raw/abc/x"];
  expect(warningsFor({ license: "CC BY 4.0", data })).toEqual([expect.stringContaining("raulista1997")]);
});

test("the notices have the copyright line and the text of each licence that requires them", () => {
  const text = notices(contentsOf({ data: [`${GITHUB}/pubmedqa/pubmedqa/abc/data.json`] }));
  for (const part of ["2019 pubmedqa", "Permission is hereby granted", "Stanford University", "END OF TERMS"])
    expect(text).toContain(part);
  expect(notices(contentsOf({}))).not.toContain("Permission is hereby granted");
});

test("a person is cited as a person, and a deposit is open only with a licence and no private text", () => {
  const orcid = "0000-0002-1825-0097";
  const authors = [{ given_names: "A.", family_names: "Example", orcid }, "Example Hospital"];
  const citation = { authors, license: "CC-BY-4.0" };
  expect(parse(citationFile(contentsOf({ citation }))).authors).toEqual([
    { "given-names": "A.", "family-names": "Example", orcid: `https://orcid.org/${orcid}` },
    { name: "Example Hospital" },
  ]);
  expect(zenodoMetadata(contentsOf({ citation }))).toMatchObject({
    creators: [{ name: "Example, A.", orcid }, { name: "Example Hospital" }],
    access_right: "open",
  });
  for (const options of [{}, { citation, access: "private" }])
    expect(zenodoMetadata(contentsOf(options))).toMatchObject({ access_right: "closed" });
});

test("only an earlier rendering excuses a file, and never one that holds the results or runs in a browser", () => {
  const prose = ["methods.md", "numbers.tex", "figures/forest.pdf"];
  const paths = [...prose, "numbers.json", "tables/scores.csv", "values/a.csv", "report/index.html"];
  expect(paths.filter((path) => mayBeRerendered(path, 1, 2))).toEqual(prose);
  expect(paths.filter((path) => mayBeRerendered(path, 2, 2))).toEqual([]);
});

test("wording that was copied from HELM into a benchmark's file keeps HELM's notice", () => {
  const noticesFor = (prompt_source: string) => {
    const manifest = { benchmark: { name: "mine" }, about: { prompt_source }, data: [], prompt: {}, nodes: [] };
    return notices({ results: [{ manifest, text: true }] } as never);
  };
  expect(noticesFor("HELM 0.5.16, copied unchanged")).toMatch(/Stanford University.*text of the licence Apache-2.0/s);
  expect(noticesFor("Our own")).not.toContain("Apache");
});
