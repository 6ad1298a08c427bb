// What a verification found: sentences that say what was proved, and what was not.

export interface Findings {
  readonly proved: string[];
  readonly not_proved: string[];
  /** Another release wrote the result, and this one derives something else. */
  readonly differs: string[];
  /** Damage or forgery. */
  readonly failed: string[];
}

/** From the best to the worst. */
const STATUSES = ["verified", "partial", "unchecked", "differs", "failed"] as const;
export type VerifyStatus = (typeof STATUSES)[number];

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

const LIMITS = [
  "That a provider really gave these replies, or that a model would give them again.",
  "That this is the result which a paper cites. Compare its id with the printed one.",
];

export const noFindings = (): Findings => ({ proved: [], not_proved: [], differs: [], failed: [] });

export const statusFrom = ({ not_proved, differs, failed }: Findings): VerifyStatus => {
  if (failed.length > 0) return "failed";
  if (differs.length > 0) return "differs";
  return not_proved.length > 0 ? "partial" : "verified";
};

export const verificationOf = (
  findings: Findings,
  results: readonly ResultVerification[],
  bundle: string | null,
): Verification => {
  const statuses = [statusFrom(findings), ...results.map(({ status }) => status)];
  const status = STATUSES.findLast((each) => statuses.includes(each)) ?? "verified";
  return { ok: status === "verified" || status === "partial", status, bundle, ...findings, results, limits: LIMITS };
};
