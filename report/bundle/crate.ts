// Describes a bundle as an RO-Crate 1.1 with the Process Run Crate profile. It lists the payload's files, and one
// action for each step of each run.
import type { JsonObject } from "../../base/json.ts";
import { counted } from "../../base/wording.ts";
import { hexOf, shortId } from "../../cache/digest.ts";
import { type CitedBlob, citedBlobs, kindOf } from "../../manifests/cited.ts";
import type { CitedNode } from "../../manifests/manifest.ts";
import { type Author, authorName, ORCID_URL, orcidOf } from "../../project/authors.ts";
import { type BagFiles, sortedByPath } from "./bag.ts";
import { NOT_STATED } from "./citation-file.ts";
import { allResultsOf, type BundleContents, type BundledResult, citedPath, titleOf } from "./index-file.ts";
import { licenceUrl } from "./licences.ts";
import { bundledSources } from "./sources.ts";

export const CRATE_PATH = "ro-crate-metadata.json";
const PROFILE = "https://w3id.org/ro/wfrun/process/0.5";

type Entity = JsonObject & { readonly "@id": string };

const ref = (id: string): Entity => ({ "@id": id });

const refs = (entities: readonly Entity[]): Entity[] => entities.map((entity) => ref(entity["@id"]));

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  cff: "application/yaml",
  csv: "text/csv",
  json: "application/json",
  jsonl: "application/jsonl",
  md: "text/markdown",
  html: "text/html",
  svg: "image/svg+xml",
  gz: "application/gzip",
  js: "text/javascript",
  parquet: "application/vnd.apache.parquet",
  tar: "application/x-tar",
  tsv: "text/tab-separated-values",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  zip: "application/zip",
  tex: "application/x-tex",
  yaml: "application/yaml",
  yml: "application/yaml",
};

/** A bundle of format 1 or 2 calls these plain text. */
const LATER_MEDIA_TYPES = { pdf: "application/pdf", bib: "application/x-bibtex", py: "text/x-python" };

const mediaTypeOf = (path: string, format: number): string =>
  Object.entries({ ...MEDIA_TYPES, ...(format > 2 && LATER_MEDIA_TYPES) }).find(([suffix]) =>
    path.endsWith(`.${suffix}`),
  )?.[1] ?? "text/plain";

const withheldId = (digest: CitedBlob["digest"]): string => `#withheld-${hexOf(digest)}`;

/** For each stage, the source file that it reads in addition to the outputs of other steps. */
const SOURCES: Readonly<Record<string, CitedBlob["kind"]>> = {
  download: "benchmark file",
  adapt: "prompt template",
  annotate: "judge template",
};

const runEntities = ({ id, manifest }: BundledResult, files: BagFiles): { actions: Entity[]; others: Entity[] } => {
  const cited = citedBlobs(manifest);
  const idOf = (blob: CitedBlob): string => (files.has(citedPath(blob)) ? citedPath(blob) : withheldId(blob.digest));
  const idsOf = (wanted: (blob: CitedBlob) => boolean): Entity[] =>
    [...new Set(cited.filter(wanted).map(idOf))].map(ref);
  const software = {
    "@id": `#titer-${shortId(manifest.titer.code)}`,
    "@type": "SoftwareApplication",
    name: "Titer",
    softwareVersion: manifest.titer.version,
    identifier: manifest.titer.code,
  };
  const action = (node: CitedNode, step: number): Entity => ({
    "@id": `#run-${shortId(id)}-step-${step + 1}`,
    "@type": "CreateAction",
    name: `${node.stage}: ${node.node}`,
    description: `Step ${step + 1} of ${manifest.name}`,
    instrument: ref(software["@id"]),
    object: idsOf(({ digest, kind }) => Object.values(node.inputs).includes(digest) || kind === SOURCES[node.stage]),
    result: idsOf(({ digest, kind }) => digest === node.output.digest && kind === (kindOf(node) ?? "data")),
  });
  const withheld = cited
    .filter((blob) => !files.has(citedPath(blob)))
    .map((blob) => ({
      "@id": idOf(blob),
      "@type": "CreativeWork",
      name: `Withheld ${blob.kind}`,
      identifier: blob.digest,
    }));
  return { actions: manifest.nodes.map(action), others: [software, ...withheld] };
};

/** The author's entity comes first, and then that of a person's institution. */
const authorEntities = (author: Author, index: number, format: number): [Entity, ...Entity[]] => {
  const own = { "@id": `#author-${index + 1}`, "@type": "Thing", name: authorName(author) };
  // In formats 1 and 2, a plain name may be a person's.
  if (typeof author === "string") return [format < 3 ? own : { ...own, "@type": "Organization" }];
  const { given_names, family_names, affiliation, orcid } = author;
  const institution = { "@id": `#affiliation-${index + 1}`, "@type": "Organization", name: affiliation ?? "" };
  const person = {
    ...own,
    ...(orcid && ref(ORCID_URL + orcidOf(author))),
    "@type": "Person",
    ...(given_names && { givenName: given_names }),
    familyName: family_names,
    ...(affiliation && { affiliation: ref(institution["@id"]) }),
  };
  return affiliation ? [person, institution] : [person];
};

const licenceEntity = (name: string, fallbackId: string): Entity => ({
  "@id": licenceUrl(name) ?? fallbackId,
  "@type": "CreativeWork",
  name,
});

/** Gives each source's entity its origin and its own licence, and adds the entities of those licences. */
const withOrigins = (graph: readonly Entity[], { results }: BundleContents): Entity[] => {
  const sources = new Map(bundledSources(results).map((source) => [source.digest as unknown, source]));
  return graph.flatMap((entity) => {
    const source = sources.get(entity.identifier);
    if (source === undefined) return [entity];
    const { file, url, licence, copyright, credit, digest } = source;
    const terms = licenceEntity(licence ?? "Not known", `#licence-${shortId(digest)}`);
    const description = [`From ${file}`, copyright, credit].filter(Boolean).join("; ");
    return [{ ...entity, description, ...(url && { url }), license: ref(terms["@id"]) }, terms];
  });
};

export const crate = (contents: BundleContents, files: BagFiles): JsonObject => {
  const { format, citation, results, replaces } = contents;
  const parts = sortedByPath(files).map(([path, { digest, bytes }]) => ({
    "@id": path,
    "@type": "File",
    name: path,
    encodingFormat: mediaTypeOf(path, format),
    contentSize: String(bytes),
    identifier: digest,
  }));
  const runs = allResultsOf(contents).map((result) => runEntities(result, files));
  const actions = runs.flatMap((run) => run.actions);
  const authors = citation.authors.map((author, index) => authorEntities(author, index, format));
  const licence = licenceEntity(citation.license ?? NOT_STATED, "#licence");
  const replaced = replaces
    ? [{ "@id": "#replaced", "@type": "CreativeWork", name: "The bundle that this one replaces", identifier: replaces }]
    : [];
  const graph: Entity[] = [
    { "@id": CRATE_PATH, "@type": "CreativeWork", about: ref("./"), conformsTo: ref("https://w3id.org/ro/crate/1.1") },
    {
      "@id": "./",
      "@type": "Dataset",
      name: titleOf(contents),
      description: `${counted(results.length, "evaluation")} of language models, with the inputs and outputs of each step.`,
      datePublished: contents.date,
      license: ref(licence["@id"]),
      ...(authors.length > 0 && { author: refs(authors.map(([author]) => author)) }),
      conformsTo: ref(PROFILE),
      ...(replaced.length > 0 && { isBasedOn: refs(replaced) }),
      hasPart: refs(parts),
      mentions: refs(actions),
    },
    { "@id": PROFILE, "@type": "CreativeWork", name: "Process Run Crate", version: "0.5" },
    licence,
    ...authors.flat(),
    ...replaced,
    ...parts,
    ...actions,
    ...runs.flatMap((run) => run.others),
  ];
  const described = format < 3 ? graph : withOrigins(graph, contents);
  return {
    "@context": "https://w3id.org/ro/crate/1.1/context",
    "@graph": [...new Map(described.map((entity) => [entity["@id"], entity])).values()],
  };
};
