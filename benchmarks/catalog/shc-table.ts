// The details of each of Stanford Health Care's ten private benchmarks, from which shc.ts makes their entries.
import { CATEGORIES } from "./entry.ts";

export interface ShcSet {
  readonly id: string;
  readonly displayName: string;
  readonly category: string;
  readonly description: string;
  readonly task?: string;
  readonly what: string;
  readonly when: string;
  readonly who: string;
  readonly citation?: string;
  readonly caveat?: string;
  /** The line of its instructions in HELM's run specs. The input and output nouns are on the next two lines. */
  readonly specLine: number;
  /** The line of its input template in HELM's scenario file. `sha256` is the digest of that file. */
  readonly inputLine: number;
  readonly sha256: string;
  readonly labels?: readonly [string, ...string[]];
  /** The question's column. */
  readonly question?: string;
  /** Each input starts with its row's number, so no two are alike. */
  readonly isNumbered?: boolean;
  readonly skipsUnlabelled?: boolean;
}

export const SHC_TABLE: readonly ShcSet[] = [
  {
    id: "ptbm",
    displayName: "ADHD-Behavior",
    category: CATEGORIES.clinical_decision_support,
    description: "Say whether a note on a child with ADHD recommends training the parents in behaviour management.",
    what: "Advice on behaviour therapy",
    when: "Early in treatment",
    who: "Clinicians, caregivers",
    specLine: 535,
    inputLine: 55,
    sha256: "06db4c6c7dfdb9a8b8aa0eb6d56d32480157f94b6844bbb2122f9fe1b7d2ac5a",
    citation: "Pillai et al., 2024. doi:10.1093/jamia/ocae001",
  },
  {
    id: "sei",
    displayName: "ADHD-MedEffects",
    category: CATEGORIES.clinical_decision_support,
    description: "Say whether a note on a child with ADHD records asking about the medicine's side effects.",
    what: "Monitoring of side effects",
    when: "During treatment",
    who: "Clinicians, researchers",
    specLine: 558,
    inputLine: 56,
    sha256: "a5371bee7f7b5647acc91baa52a7b924679dd630ec404775f6e75c883adab3c1",
    citation: "Bannett et al., 2024. doi:10.1542/peds.2024-067223",
  },
  {
    id: "conf",
    displayName: "MedConfInfo",
    category: CATEGORIES.patient_communication,
    description: "Say whether an adolescent's note holds something that parents should not be shown.",
    what: "Confidential content in notes",
    when: "Any",
    who: "Clinicians",
    specLine: 1126,
    inputLine: 52,
    sha256: "eb4e4a07c9531e5261e385f06e48a52975c07c94060f65d59d9266168695e15c",
    citation: "Rabbani et al., 2024. jamanetwork.com/journals/jamapediatrics/fullarticle/2814109",
  },
  {
    id: "proxy",
    displayName: "ProxySender",
    category: CATEGORIES.patient_communication,
    description: "Say whether a portal message came from someone other than the patient.",
    what: "Who wrote a message",
    when: "Any",
    who: "Clinicians, caregivers",
    specLine: 1592,
    inputLine: 51,
    sha256: "1bcea3243fac773a0ed5c92d3709549a223a79814758b9c7a9ced58ca1171406",
    citation: "Tse et al., 2025. doi:10.1001/jamapediatrics.2024.4438",
    labels: ["A", "B", "C"],
    caveat: "As in HELM, the prompt offers three letters, and its question allows only two.",
  },
  {
    id: "privacy",
    displayName: "PrivacyDetection",
    category: CATEGORIES.patient_communication,
    description: "Say whether a portal message gives away something confidential.",
    what: "Confidential content in messages",
    when: "Any",
    who: "Clinicians, caregivers",
    specLine: 1569,
    inputLine: 51,
    sha256: "39361d0f99a27da119788f38445e5fcf7435d0cf1c13be07d064776bb422b001",
    citation: "Tse et al., 2025. doi:10.1001/jamapediatrics.2024.4438",
  },
  {
    id: "bmt",
    displayName: "BMT-Status",
    category: CATEGORIES.medical_research,
    description: "Say from notes whether a patient had a further bone marrow transplant.",
    what: "Transplant status",
    when: "Any",
    who: "Researchers",
    specLine: 1340,
    inputLine: 51,
    sha256: "90b9e84a6a4d68f2947070cf852eac0cfdfc4c2d18208e5d96f10aa6251960a6",
    task: "Question answering",
  },
  {
    id: "gip",
    displayName: "HospiceReferral",
    category: CATEGORIES.administration_and_workflow,
    description: "Say from a palliative care note whether the patient qualifies for hospice.",
    what: "Referrals to hospice",
    when: "At the end of life",
    who: "Hospital administrators",
    specLine: 1444,
    inputLine: 50,
    sha256: "32143899d28c24eb5c649d202b1a150a0d9157233c38a7e35bf100df09daff67",
  },
  {
    id: "sequoia",
    displayName: "ClinicReferral",
    category: CATEGORIES.administration_and_workflow,
    description: "Say from a palliative care note whether the patient qualifies for one clinic.",
    what: "Referrals to a clinic",
    when: "Before referral",
    who: "Hospital administrators",
    specLine: 1502,
    inputLine: 50,
    sha256: "20f3ae27be0021638b0d5210e653548ccb30714f73781fe039783e2bd1cb4cee",
    question: "question",
    isNumbered: true,
  },
  {
    id: "cdi",
    displayName: "CDI-QA",
    category: CATEGORIES.administration_and_workflow,
    description: "Say whether a patient's record supports a condition that a documentation review asks about.",
    what: "Evidence for documented conditions",
    when: "Any",
    who: "Hospital administrators",
    specLine: 1524,
    inputLine: 51,
    sha256: "160e8f28a2cbb66571baef294ce0269a84693c89458715a5e15cc850dafbc3a6",
  },
  {
    id: "ent",
    displayName: "ENT-Referral",
    category: CATEGORIES.administration_and_workflow,
    description: "Decide from a note if an ENT referral is warranted, is not, or goes unmentioned.",
    what: "Referrals to a specialist",
    when: "Any",
    who: "Hospital administrators",
    specLine: 1546,
    inputLine: 52,
    sha256: "4abe04df3d2478aebd6f40c8675405212bc6d13b0443a4b9ebb87ce1e4841dc7",
    labels: ["A", "B", "C"],
    isNumbered: true,
    skipsUnlabelled: true,
  },
];
