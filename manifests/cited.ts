// Lists what a manifest cites: its source files, the output of each node in its graph, and the participants in its run.

import * as Arr from "effect/Array";
import type { Blob } from "../cache/blobs.ts";
import { inRole, labelOf, listParticipants, type Participant } from "../models/participant.ts";
import { labelUnder } from "../stages/perturbation.ts";
import type { CitedFile, CitedJudge, CitedModel, CitedNode, Manifest } from "./manifest.ts";

/** The kind of record that each line of an output holds. */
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

const KIND_BY_STAGE: Readonly<Record<string, OutputKind>> = {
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

/** Returns `undefined` for a download node, whose output is the data file itself. */
export const kindOf = ({ stage }: CitedNode): OutputKind | undefined =>
  [stage, stage.split("/")[0] ?? ""].flatMap((name) =>
    Object.hasOwn(KIND_BY_STAGE, name) ? (KIND_BY_STAGE[name] ?? []) : [],
  )[0];

/** The nodes for the original instances or, with `under`, those for one perturbation's. */
export const nodesOf = ({ nodes }: Manifest, kind: OutputKind, under?: string): CitedNode[] =>
  nodes.filter((node) => kindOf(node) === kind && node.under === under);

/** The node that holds the instances that were evaluated. Any earlier node of its kind holds every row of the data. */
export const sampleNodeOf = (manifest: Manifest): CitedNode | undefined => nodesOf(manifest, "instances").at(-1);

const SOURCE_ROLES = [
  "benchmark file",
  "data",
  "prompt template",
  "response schema",
  "judge template",
  "wording",
  "plug-in",
] as const;
export type SourceRole = (typeof SOURCE_ROLES)[number];

/** The files that the result was made from. */
export const sourcesOf = ({
  benchmark,
  data,
  prompt,
  response_schema,
  jury,
  wording = [],
  plugins = [],
}: Manifest): (CitedFile & { readonly role: SourceRole })[] => [
  { ...benchmark, role: "benchmark file" },
  ...data.map((file) => ({ ...file, role: "data" as const })),
  { ...prompt, role: "prompt template" },
  ...(response_schema ? [{ ...response_schema, role: "response schema" as const }] : []),
  ...(jury ? [{ ...jury.prompt, role: "judge template" as const }] : []),
  ...wording.map((file) => ({ ...file, role: "wording" as const })),
  ...Arr.dedupeWith(
    plugins.flatMap(({ files }) => files),
    (a, b) => a.file === b.file && a.digest === b.digest,
  ).map((file) => ({ ...file, role: "plug-in" as const })),
];

export interface CitedBlob extends Blob {
  /** What messages call the blob. */
  readonly name: string;
  readonly kind: SourceRole | OutputKind;
  /** False only for outputs that hold nothing but numbers: per-instance values, clusters and scores. */
  readonly holdsText: boolean;
}

const NUMERIC_KINDS: readonly OutputKind[] = ["values", "clusters", "scores"];

export const isSource = ({ kind }: CitedBlob): boolean => SOURCE_ROLES.some((role) => role === kind);

/** Every blob that the manifest refers to: its source files, and then its nodes' outputs. */
export const citedBlobs = (manifest: Manifest): CitedBlob[] => [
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
    return [{ ...node.output, name, kind, holdsText: !NUMERIC_KINDS.includes(kind) }];
  }),
];

export interface CitedParticipant<Cited extends CitedModel = CitedModel> extends Participant<Cited> {
  /** The node whose output holds the participant's replies. */
  readonly node: CitedNode;
}

/** Manifests and lock files have a field for each role. This gives those fields as the list that Titer uses. */
export const citedParticipants = <Cited>(cited: {
  readonly model: Cited;
  readonly jury: { readonly judges: readonly Cited[] } | null;
  readonly moderator?: Cited | undefined;
  readonly simulated?: readonly (Cited & { readonly speaker: string })[] | undefined;
  readonly tools?: readonly (Cited & { readonly speaker: string })[] | undefined;
}): Participant<Cited>[] =>
  listParticipants<Cited>(cited.model, cited.jury?.judges, cited.moderator, [
    ...(cited.simulated ?? []).map((model) => ({ role: "simulated" as const, speaker: model.speaker, model })),
    ...(cited.tools ?? []).map((model) => ({ role: "tool" as const, speaker: model.speaker, model })),
  ]);

/** In a damaged manifest a participant may have no node. It is then left out. */
const withNodes = <Cited extends CitedModel>(
  { nodes, model }: Manifest,
  participants: readonly Participant<Cited>[],
): CitedParticipant<Cited>[] =>
  participants.flatMap((participant) => {
    // The replies of a simulated participant or a tool are turns in the episodes of the model under test.
    const label = labelOf(participant.speaker !== undefined ? { role: "model", model } : participant);
    return nodes.filter(({ node }) => node === label).map((node) => ({ ...participant, node }));
  });

/** Every participant in the run, each with its node. */
export const participantsOf = (manifest: Manifest): CitedParticipant[] =>
  withNodes(manifest, citedParticipants<CitedModel>(manifest));

/** As `participantsOf`, and each participant again with its node for each perturbation. These nodes hold every reply. */
export const repliersOf = (manifest: Manifest): CitedParticipant[] =>
  participantsOf(manifest).flatMap((participant) => [
    participant,
    ...manifest.nodes
      .filter(({ node, under }) => under !== undefined && node === labelUnder(participant.node.node, under))
      .map((node) => ({ ...participant, node })),
  ]);

export const modelUnderTest = (manifest: Manifest): CitedParticipant | undefined =>
  inRole(participantsOf(manifest), "model")[0];

export const citedJudges = (manifest: Manifest): CitedParticipant<CitedJudge>[] =>
  withNodes(manifest, manifest.jury?.judges.map((model) => ({ role: "judge", model })) ?? []);

/** The names that the server gave for the model in its replies, as a list. It is empty if the server gave none. */
export const servedModelsOf = ({ served }: CitedModel): string =>
  served
    .map(({ model }) => model)
    .sort()
    .join(", ");
