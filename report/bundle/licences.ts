// Says where each source of a result came from, and under which licence. It needs only the manifest.
import type { Manifest } from "../../manifests/manifest.ts";

interface Terms {
  /** An SPDX id, or the benchmark's own words. It is null if no licence is known. */
  readonly licence: string | null;
  /** The copyright line that must go with a copy. */
  readonly copyright?: string;
}

const mit = (holder: string): Terms => ({ licence: "MIT", copyright: `Copyright (c) ${holder}` });

export const HELM_TERMS: Terms = { licence: "Apache-2.0", copyright: "Copyright 2022 Stanford University" };

/**
 * What the owners of the catalog's sources state, by the repository or folder that holds them. A benchmark's own `license` is not
 * enough: it has no copyright line, and it doesn't cover cited wording or a file from a third party.
 */
const KNOWN_TERMS: Readonly<Record<string, Terms>> = {
  "github:stanford-crfm/helm": HELM_TERMS,
  "github:Pacific-AI-Corp/medhelm": { licence: "Apache-2.0", copyright: "Copyright 2026 © Pacific AI Inc." },
  "github:openai/simple-evals": mit("2024 OpenAI"),
  "github:pubmedqa/pubmedqa": mit("2019 pubmedqa"),
  "github:rajpurkarlab/craft-md": mit("2023 Rajpurkar Lab / Harvard Medical AI"),
  "github:SamuelSchmidgall/AgentClinic": mit("2024 Samuel Schmidgall"),
  "https://openaipublic.blob.core.windows.net/simple-evals/healthbench": mit("2024 OpenAI"),
  // This repository of copies states no licence. EHRSQL's own doesn't cover the database that is there.
  "github:raulista1997/benchmarkdata": { licence: null },
  "huggingface:dvilares/head_qa": mit("2019 DVC"),
  "huggingface:TsinghuaC3I/MedXpertQA": mit("2025 TsinghuaC3I"),
  "huggingface:ncbi/MedCalc-Bench": { licence: "CC-BY-SA-4.0" },
  "huggingface:ncbi/MedCalc-Bench-v1.0": { licence: "CC-BY-SA-4.0" },
  "google_drive:15VkJdq5eyWIkfb_aoD3oS8i4tScbHYky": mit("2022 MedMCQA"),
  "google_drive:1ImYUSLk9JbgHXOemfvyiDiirluZHPeQw": mit("2022 Di Jin"),
};

/** A file on GitHub has the terms of its repository, whether it is named by that or by a URL. */
const knownTermsOf = (file: string): Terms | undefined => {
  const name = file.replace(/^https:\/\/(raw\.githubusercontent|github)\.com\//, "github:");
  const isIn = (holder: string): boolean => name.startsWith(holder) && /^([/@]|$)/.test(name.slice(holder.length));
  return Object.entries(KNOWN_TERMS).find(([holder]) => isIn(holder))?.[1];
};

/**
 * The licences commonly used for data, each of which allows copies to be shared. CITATION.cff accepts only the SPDX ids
 * that existed when its version was published, and all of these did.
 */
const OPEN_LICENCE =
  /^(CC0-1\.0|CC-BY(-NC)?(-SA|-ND)?-[34]\.0|ODbL-1\.0|ODC-By-1\.0|PDDL-1\.0|CDLA-(Permissive|Sharing)-1\.0|MIT|ISC|Apache-2\.0|BSD-[23]-Clause|MPL-2\.0|Unlicense|[AL]?GPL-3\.0-(only|or-later))$/;

export const isOpenLicence = (licence: string | null): boolean => OPEN_LICENCE.test(licence ?? "");

export const licenceUrl = (licence: string): string | undefined => {
  if (OPEN_LICENCE.test(licence)) return `https://spdx.org/licenses/${licence}`;
  return /^https?:\/\/[\w.~:/?#@!$&'()*+,;=%-]+$/.test(licence) ? licence : undefined;
};

/** People write "CC BY 4.0" for the id CC-BY-4.0. */
export const spdxSpelling = (licence: string): string => {
  const id = licence.trim().replace(/\s+/g, "-");
  return OPEN_LICENCE.test(id) ? id : licence;
};

/** The page of each kind of remote source, from the parts of its name. */
const PAGES: readonly (readonly [RegExp, string])[] = [
  [/^(https?:\/\/[^?]*).*/s, "$1"],
  [/^github:([^/]+\/[^/@]+).*/s, "https://github.com/$1"],
  [/^huggingface:([^/]+\/[^/@]+).*/s, "https://huggingface.co/datasets/$1"],
  [/^google_drive:(.+)/s, "https://drive.google.com/file/d/$1"],
  [/^codalab:([^/]+).*/s, "https://worksheets.codalab.org/bundles/$1"],
];

const urlOf = (name: string): string | null =>
  PAGES.flatMap(([pattern, page]) => (pattern.test(name) ? [name.replace(pattern, page)] : []))[0] ?? null;

export interface SourceOrigin extends Terms {
  readonly role: "data" | "wording";
  /** The source's name in the manifest. */
  readonly file: string;
  readonly digest: Manifest["prompt"]["digest"];
  readonly bytes: number;
  /** Null for a local file, and for rows in the benchmark file. */
  readonly url: string | null;
  /** The work to cite for it, if the benchmark names one. */
  readonly credit: string | null;
}

/** The files that may be someone else's: the data, and the files whose wording the prompts cite. */
export const originsOf = ({ data, wording = [], about }: Manifest): SourceOrigin[] => {
  const stated = about?.license === undefined ? null : spdxSpelling(about.license);
  const originIn =
    (role: SourceOrigin["role"]) =>
    ({ file, digest, bytes }: Manifest["prompt"]): SourceOrigin => ({
      role,
      file,
      digest,
      bytes,
      url: urlOf(file),
      credit: role === "data" ? (about?.citation ?? null) : null,
      licence: role === "data" ? stated : null,
      ...knownTermsOf(file),
    });
  return [...data.map(originIn("data")), ...wording.map(originIn("wording"))];
};
