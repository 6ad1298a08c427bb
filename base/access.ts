// Who may see a benchmark's text: anyone (public), those who accept its terms (gated), or only its owners (private).
export const ACCESS_LEVELS = ["public", "gated", "private"] as const;
export type Access = (typeof ACCESS_LEVELS)[number];

/** Gated text counts as private, because it may not be passed on either. */
export const isPrivate = (access: Access | null): boolean => access === "gated" || access === "private";

/** Whether an output has the text of a result that is not marked public. Only its owner may then read it. */
export const holdsPrivateText = ({
  text,
  access,
}: {
  readonly text: boolean;
  readonly access: Access | null;
}): boolean => text && access !== "public";
