// The report of `titer verify`: sentences that say what was proved and what was not, and the status that follows from
// them.
export interface Findings {
  readonly proved: string[];
  readonly not_proved: string[];
  /** Differences that may be harmless, because an earlier release read providers' responses in another way. */
  readonly differs: string[];
  /** Evidence of damage or forgery. */
  readonly failed: string[];
  /** What a reader should know that changes no status, such as that a result was made under earlier rules. */
  readonly notes: string[];
}

const STATUSES_BEST_FIRST = ["verified", "partial", "unchecked", "differs", "failed"] as const;
export type VerifyStatus = (typeof STATUSES_BEST_FIRST)[number];

export interface ResultVerification extends Findings {
  readonly name: string;
  readonly manifest: string;
  readonly status: VerifyStatus;
}

export interface Verification extends Findings {
  readonly ok: boolean;
  readonly status: VerifyStatus;
  /** The id of the bundle, if one was checked. */
  readonly bundle: string | null;
  readonly results: readonly ResultVerification[];
  /** What no verification can prove. */
  readonly limits: readonly string[];
}

const LIMITATIONS = [
  "That a provider really gave these replies, or that a model would give them again.",
  "That this is the result which a paper cites. Compare its id with the printed one.",
];

export const noFindings = (): Findings => ({ proved: [], not_proved: [], differs: [], failed: [], notes: [] });

export const statusFrom = ({ not_proved, differs, failed }: Findings): VerifyStatus => {
  if (failed.length > 0) return "failed";
  if (differs.length > 0) return "differs";
  return not_proved.length > 0 ? "partial" : "verified";
};

/** Combines the overall findings with those of each result. The worst status among them is the report's status. */
export const verificationOf = (
  findings: Findings,
  results: readonly ResultVerification[],
  bundle: string | null,
): Verification => {
  const statuses = [statusFrom(findings), ...results.map(({ status }) => status)];
  const status = STATUSES_BEST_FIRST.findLast((each) => statuses.includes(each)) ?? "verified";
  return {
    ok: status === "verified" || status === "partial",
    status,
    bundle,
    ...findings,
    results,
    limits: LIMITATIONS,
  };
};
