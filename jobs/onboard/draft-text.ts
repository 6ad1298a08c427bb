// Writes a draft as YAML, under a comment that says which fields were used, which were skipped, and what problems were
// found.
import { Document, isScalar, isSeq, visit } from "yaml";
import { listed } from "../../base/wording.ts";
import { type Draft, type DraftSettings, juryEntry } from "./draft.ts";
import { looksLikeModelOutput } from "./field-names.ts";

const yamlOf = (value: unknown): string => {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (_, node) => {
    if (isSeq(node) && node.items.every(isScalar)) node.flow = true;
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
};

const WIDTH = 110;

const wrapped = (text: string): string[] =>
  text.replace(/[\s\p{C}]+/gu, " ").match(new RegExp(`\\S.{0,${WIDTH}}(?=\\s|$)|\\S+`, "g")) ?? [];

const comment = (heading: string, items: readonly string[]): string[] =>
  items.flatMap(wrapped).map((line, index) => `# ${(index === 0 ? heading : "").padEnd(9)} ${line}`);

export const draftText = (
  draft: Draft,
  settings: DraftSettings,
  about: { source: string; columns: readonly string[]; trouble: readonly string[] },
): string => {
  const { keys, uses } = draft;
  const skipped = about.columns.filter((column) => !uses.has(column));
  const [outputs, others] = [
    skipped.filter(looksLikeModelOutput),
    skipped.filter((column) => !looksLikeModelOutput(column)),
  ];
  const header = [
    "# Drafted by titer onboard. Edit it freely, then run titer check.",
    ...comment("Source:", [about.source]),
    ...comment("Used:", [[...uses].map(([column, role]) => `${column} (${role})`).join(", ")]),
    ...comment("Skipped:", [
      ...(outputs.length > 0 ? [`${listed(outputs, outputs.length)}, as a model's output`] : []),
      ...(others.length > 0 || outputs.length === 0 ? [others.join(", ") || "nothing"] : []),
    ]),
    ...comment("Prompt:", [
      settings.hasPrompt
        ? `${keys.prompt_file}, word for word, from ${settings.promptSource}`
        : "Titer's standard format, not a paper's wording, so scores may differ from published ones.",
    ]),
    ...comment("Trouble:", about.trouble.length > 0 ? about.trouble : ["none found"]),
  ];
  const commentedJury =
    keys.task === "open_ended" && settings.judges.length === 0
      ? yamlOf([juryEntry(settings)]).replace(/^(?=.)/gm, "  # ")
      : "";
  return `${header.join("\n")}\n${yamlOf(keys)}${commentedJury}`;
};
