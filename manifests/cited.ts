// The files and outputs that a manifest cites.

import * as Arr from "effect/Array";
import type { Blob } from "../cache/blobs.ts";
import { labelOf, listParticipants, type Participant } from "../models/participant.ts";
import type { CitedFile, CitedModel, CitedNode, Manifest } from "./manifest.ts";

/** What each line of an output holds. */
export type OutputKind =
  | "instances"
  | "examples"
  | "media"
  | "prompts"
  | "options"
  | "replies"
  | "verdicts"
  | "values"
  | "clusters"
  | "scores"
  | "groups";

const KINDS: Readonly<Record<string, OutputKind>> = {
  instances: "instances",
  "instances/examples": "examples",
  "instances/media": "media",
  adapt: "prompts",
  "request/options": "options",
  request: "replies",
  annotate: "verdicts",
  metric: "values",
  summarize: "scores",
  "summarize/clusters": "clusters",
  "summarize/groups": "groups",
};

/** `undefined` for a download, whose output is the data file itself. */
export const kindOf = ({ stage }: CitedNode): OutputKind | undefined =>
  [stage, stage.split("/")[0] ?? ""].flatMap((name) => (Object.hasOwn(KINDS, name) ? (KINDS[name] ?? []) : []))[0];

export const nodesOf = ({ nodes }: Manifest, kind: OutputKind): CitedNode[] =>
  nodes.filter((node) => kindOf(node) === kind);

const SOURCE_ROLES = ["benchmark file", "data", "prompt template", "judge template", "wording", "plug-in"] as const;
export type SourceRole = (typeof SOURCE_ROLES)[number];

export const sourcesOf = ({
  benchmark,
  data,
  prompt,
  jury,
  wording = [],
  plugins = [],
}: Manifest): (CitedFile & { readonly role: SourceRole })[] => [
  { ...benchmark, role: "benchmark file" },
  ...data.map((file) => ({ ...file, role: "data" as const })),
  { ...prompt, role: "prompt template" },
  ...(jury ? [{ ...jury.prompt, role: "judge template" as const }] : []),
  ...wording.map((file) => ({ ...file, role: "wording" as const })),
  ...Arr.dedupeWith(
    plugins.flatMap(({ files }) => files),
    (a, b) => a.file === b.file && a.digest === b.digest,
  ).map((file) => ({ ...file, role: "plug-in" as const })),
];

export interface CitedBlob extends Blob {
  /** For messages. */
  readonly name: string;
  readonly kind: SourceRole | OutputKind;
  /** False only for numbers: per-instance values, clusters and scores. */
  readonly holdsText: boolean;
}

const NUMBERS: readonly OutputKind[] = ["values", "clusters", "scores"];

export const isSource = ({ kind }: CitedBlob): boolean => SOURCE_ROLES.some((role) => role === kind);

export const citedBy = (manifest: Manifest): CitedBlob[] => [
  ...sourcesOf(manifest).map(({ file, digest, bytes, role }) => ({
    name: file,
    kind: role,
    digest,
    bytes,
    holdsText: true,
  })),
  ...manifest.nodes.flatMap((node) => {
    const kind = kindOf(node);
    if (kind === undefined) return [];
    const name = node.node === kind ? `the ${kind}` : `the ${kind} (${node.node})`;
    return [{ ...node.output, name, kind, holdsText: !NUMBERS.includes(kind) }];
  }),
];

export interface Respondent extends Participant<CitedModel> {
  /** The node whose output holds the participant's replies. */
  readonly node: CitedNode;
}

/** Manifests and lock files have a field for each role. This gives them as the list that the rest of Titer uses. */
export const citedParticipants = <Cited>(cited: {
  readonly model: Cited;
  readonly jury: { readonly judges: readonly Cited[] } | null;
  readonly moderator?: Cited | undefined;
}): Participant<Cited>[] => listParticipants(cited.model, cited.jury?.judges, cited.moderator);

/** Each participant with its node. One that has no node, in a damaged manifest, is left out. */
export const respondentsOf = (manifest: Manifest): Respondent[] =>
  citedParticipants<CitedModel>(manifest).flatMap((participant) =>
    manifest.nodes.filter(({ node }) => node === labelOf(participant)).map((node) => ({ ...participant, node })),
  );

export const modelAndJudgesOf = (manifest: Manifest): Respondent[] =>
  respondentsOf(manifest).filter(({ role }) => role === "model" || role === "judge");
