// Whoever a run calls. Privacy checks, costs, manifests and replay each go through the list of a run's participants,
// so a new role needs only its nodes in the graph and its field in the manifest.
import type { Model } from "./model.ts";

/**
 * `model` is the one under test, and a `simulated` participant, such as a patient, talks to it. A `tool` answers its
 * calls. A judge scores its replies, and a moderator rates their toxicity.
 */
export type Role = "model" | "simulated" | "tool" | "judge" | "moderator";

/** The model gives the participant its identity and its transport. One model may take several roles. */
export interface Participant<Called = Model> {
  readonly role: Role;
  readonly model: Called;
  /** Its name in transcripts, if it takes turns with the model: "patient", say, or "tool find_patient". */
  readonly speaker?: string;
}

export const inRole = <Each extends Participant<unknown>>(participants: readonly Each[], role: Role): Each[] =>
  participants.filter((participant) => participant.role === role);

/** The label of the node that holds a participant's replies. Manifests store it. */
export const labelOf = ({ role, model }: Participant<{ readonly name: string }>): `${Role} ${string}` =>
  `${role} ${model.name}`;

/** In the order of their nodes in the graph. */
export const listParticipants = <Called>(
  model: Called,
  judges: readonly Called[] = [],
  moderator?: Called,
  speakers: readonly Participant<Called>[] = [],
): Participant<Called>[] => [
  { role: "model", model },
  ...speakers,
  ...judges.map((judge) => ({ role: "judge" as const, model: judge })),
  ...(moderator ? [{ role: "moderator" as const, model: moderator }] : []),
];
