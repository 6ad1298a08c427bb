// Describes a bundle as an RO-Crate 1.1 with the Process Run Crate profile. It lists the payload's files, and one
// action for each step of each run.
import type { JsonObject } from "../../base/json.ts";
import { counted } from "../../base/wording.ts";
import { hexOf, shortId } from "../../cache/digest.ts";
import { type CitedBlob, citedBlobs, kindOf } from "../../manifests/cited.ts";
import type { CitedNode } from "../../manifests/manifest.ts";
import { type BagFiles, sortedByPath } from "./bag.ts";
import { licenceUrl, NOT_STATED } from "./citation-file.ts";
import { type BundleContents, type BundledResult, citedPath, titleOf } from "./index-file.ts";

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

const mediaTypeOf = (path: string): string =>
  Object.entries(MEDIA_TYPES).find(([suffix]) => path.endsWith(`.${suffix}`))?.[1] ?? "text/plain";

/** For each stage, the source file that it reads in addition to the outputs of other steps. */
const SOURCES: Readonly<Record<string, CitedBlob["kind"]>> = {
  download: "benchmark file",
  adapt: "prompt template",
  annotate: "judge template",
};

const runEntities = ({ id, manifest }: BundledResult, files: BagFiles): { actions: Entity[]; others: Entity[] } => {
  const cited = citedBlobs(manifest);
  const idOf = (blob: CitedBlob): string =>
    files.has(citedPath(blob)) ? citedPath(blob) : `#withheld-${hexOf(blob.digest)}`;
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

export const crate = (contents: BundleContents, files: BagFiles): JsonObject => {
  const { citation, results } = contents;
  const parts = sortedByPath(files).map(([path, { digest, bytes }]) => ({
    "@id": path,
    "@type": "File",
    name: path,
    encodingFormat: mediaTypeOf(path),
    contentSize: String(bytes),
    identifier: digest,
  }));
  const runs = results.map((result) => runEntities(result, files));
  const actions = runs.flatMap((run) => run.actions);
  // The type is "Thing" because a name doesn't say whether it is a person's or an organization's.
  const authors = citation.authors.map((name, index) => ({ "@id": `#author-${index + 1}`, "@type": "Thing", name }));
  const licence = {
    "@id": licenceUrl(citation.license ?? "") ?? "#licence",
    "@type": "CreativeWork",
    name: citation.license ?? NOT_STATED,
  };
  const graph: Entity[] = [
    { "@id": CRATE_PATH, "@type": "CreativeWork", about: ref("./"), conformsTo: ref("https://w3id.org/ro/crate/1.1") },
    {
      "@id": "./",
      "@type": "Dataset",
      name: titleOf(contents),
      description: `${counted(results.length, "evaluation")} of language models, with the inputs and outputs of each step.`,
      datePublished: contents.date,
      license: ref(licence["@id"]),
      ...(authors.length > 0 && { author: refs(authors) }),
      conformsTo: ref(PROFILE),
      hasPart: refs(parts),
      mentions: refs(actions),
    },
    { "@id": PROFILE, "@type": "CreativeWork", name: "Process Run Crate", version: "0.5" },
    licence,
    ...authors,
    ...parts,
    ...actions,
    ...runs.flatMap((run) => run.others),
  ];
  return {
    "@context": "https://w3id.org/ro/crate/1.1/context",
    "@graph": [...new Map(graph.map((entity) => [entity["@id"], entity])).values()],
  };
};
