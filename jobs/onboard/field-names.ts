// Guesses from a field's name what the field holds.

/** Converts a name to snake case: "GPT4Response" and "gpt-4 response" both become "gpt_4_response". */
export const snakeCase = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])|(?<=[A-Z])(?=\d)/g, "_")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");

const MODEL_WORDS = "llm|lm|ai|model|chatgpt|chat_gpt|gpt|claude|llama|gemini|mistral|qwen|deepseek|palm|bard";
const OUTPUT_WORDS = "outputs?|responses?|answers?|repl(?:y|ies)|completions?|choices?|summary|labels?|text|reasoning";

/** "output" and "response" alone don't match, because they just as often hold the reference answer. */
const MODEL_OUTPUT = new RegExp(
  [
    "(^|_)(preds?|predictions?|predicted|generated|generations?)(_|$)",
    `(^|_)(${MODEL_WORDS})(_[a-z0-9]+)*_(${OUTPUT_WORDS})$`,
    `^(${OUTPUT_WORDS})_(by_|from_)?(${MODEL_WORDS})(_|$)`,
    "^(chatgpt|chat_gpt|claude|llama|gemini|mistral|qwen|deepseek|gpt(?=_\\d))(_|$)",
  ].join("|"),
);

export const looksLikeModelOutput = (name: string): boolean => MODEL_OUTPUT.test(snakeCase(name));

/** The names that match any of the patterns. Matches of an earlier pattern come first, as they are more likely. */
export const matchingNames = (names: readonly string[], patterns: readonly RegExp[]): string[] => [
  ...new Set(patterns.flatMap((pattern) => names.filter((name) => pattern.test(snakeCase(name))))),
];

export const ANSWER_NAMES = [
  /^(correct|right|gold|true)_(answer|option|choice|label|index|idx)s?$|^ground_truth(_answer)?$|^gold$/,
  /^answer_(idx|index|key|letter)$|^final_(answer|decision)$/,
  /^answer$/,
  /^(labels?|target|tgt|ra|cop|correct|solution|reference|class)$/,
  /^(answers|output|response|completion|summary|diagnosis)$|_(label|answer|flag)$/,
  /^(expected|gold|target)(_(json|output|fields))?$|^(entities|extracted|extraction)$/,
];

/** Names of fields that may give the answer a second time, such as "answer_text" or "correct_choice_letter". */
export const RESTATED_ANSWER_NAMES = [
  /^(answer|label|target|correct|gold|right|true)(_(answer|option|choice))?_(text|string|str|content|value|letter|key|label|index|idx|id|number)$/,
];

/** Names of fields that say how far a reply may be from the answer. */
export const LIMIT_NAMES = [
  /(^|_)(lower|upper|low|high|min|max|minimum|maximum)_?(limit|bound|value|answer|range|accept(ed|able))s?(_|$)/,
  /^((answer|range|limit|bound)_)?(lower|upper|low|high|min|max|minimum|maximum)$/,
  /(^|_)(tolerance|tol|(accepted|acceptable|answer|valid)_(range|error|interval))$/,
];

export const QUESTION_NAMES = [
  /^(question|qtext|query|stem|question_text|hypothesis|sentence_2)$/,
  /^(prompt|instruction|input|src|problem)$/,
  /^(text|sentence|message|note|dialogue|conversation|document|report|case)$/,
];

export const CONTEXT_NAMES = [
  /^(contexts?|passage|abstract|story|vignette|scenario|evidence|premise|sentence_1|text|note|case|(patient|clinical)_note|input)$/,
];

export const OPTION_NAMES = [
  /^(options|choices|answers|candidates|endings|(answer|choice|option)_(options|choices|list))$/,
];

export const DISTRACTOR_NAMES = [/^(incorrect_answer|wrong_answer|distractor)_\d$/];

export const SPLIT_NAMES = [/^(split|partition|data_split|set|fold)$/];

export const GROUP_NAMES = [/(^|_)(category|subject|subject_name|specialty|topic|domain|system|task|type|difficulty)$/];

/** Names of fields that tend to give the answer away. */
export const REVEALING_NAMES = [/(^|_)(explanation|exp|rationale|reasoning|cot|solution|corrected|long_answer)(_|$)/];

/** Which split a value or a file's name stands for. */
export const splitKindOf = (name: string): "train" | "validation" | "test" | undefined => {
  const words = snakeCase(name).split("_");
  const kinds = [
    ["test", /^(test|testing|eval|evaluation|heldout|holdout)$/],
    ["validation", /^(val|valid|validation|dev)$/],
    ["train", /^(train|training)$/],
  ] as const;
  return kinds.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
};
