// Three small benchmarks for trying out a set-up, under the names that HELM uses for its own. The items and the wording
// are Titer's, so nothing is downloaded.
import type { BenchmarkKeys, CatalogEntry } from "../entry.ts";

const simpleEntry = (name: string, rows: string, definition: BenchmarkKeys): CatalogEntry => ({
  name,
  group: name,
  define: (): BenchmarkKeys => ({
    notes: "The items were written by a language model for Titer.",
    license: "Apache-2.0",
    caveats: [
      "This only tries out a set-up. Its items and wording are not HELM's, so its scores don't compare with HELM's.",
    ],
    access: "public",
    source: { inline: rows },
    format: "csv",
    split_field: "split",
    answer: "answer",
    few_shot: { count: 5 },
    max_tokens: 5,
    ...definition,
  }),
});

const taxonomy = (task: string, what: string): NonNullable<BenchmarkKeys["taxonomy"]> => ({
  task,
  what,
  language: "English",
});

export const simpleMcqa = simpleEntry(
  "simple_mcqa",
  `split,question,a,b,c,answer
train,Which organ pumps blood?,Heart,Liver,Spleen,A
train,Which organ makes urine?,Lung,Kidney,Stomach,B
train,Which organ makes insulin?,Bladder,Thyroid,Pancreas,C
train,Which bone is in the thigh?,Femur,Radius,Clavicle,A
train,Which cells carry oxygen?,Platelets,Red blood cells,Neurons,B
test,Which organ makes bile?,Kidney,Heart,Liver,C
test,Which bone is in the upper arm?,Humerus,Tibia,Patella,A
test,Which organ holds the retina?,Ear,Eye,Nose,B
test,Which organ holds the alveoli?,Colon,Brain,Lung,C
test,Which vessel leaves the left ventricle?,Aorta,Portal vein,Vena cava,A
test,Which joint holds the patella?,Elbow,Knee,Wrist,B
test,Which organ holds the cochlea?,Tongue,Eye,Ear,C
test,Which gland makes thyroxine?,Thyroid,Adrenal,Parotid,A
test,Which tube joins the throat to the stomach?,Trachea,Esophagus,Ureter,B
test,Which bone is the lower jaw?,Scapula,Sternum,Mandible,C
`,
  {
    display_name: "Simple multiple choice",
    description: "Ten easy questions on anatomy, with three options each.",
    taxonomy: taxonomy("Question answering", "Basic anatomy"),
    task: "multiple_choice",
    input: "question",
    options: ["a", "b", "c"],
    metrics: [{ name: "exact_match" }, { name: "choice_match" }],
  },
);

export const simpleShortAnswerQa = simpleEntry(
  "simple_short_answer_qa",
  `split,question,answer
train,How many hours are in a day?,24
train,How many milligrams are in a gram?,1000
train,How many chambers has the human heart?,4
train,How many days are in two weeks?,14
train,How many seconds are in a minute?,60
test,How many doses a day is one every 8 hours?,3
test,How many doses a day is one every 12 hours?,2
test,How many doses a day is one every 4 hours?,6
test,How many tablets are two a day for five days?,10
test,How many tablets are three a day for a week?,21
test,How many milligrams are in half a gram?,500
test,How many milliliters are in a quarter of a liter?,250
test,How many hours are in three days?,72
test,How many days are in four weeks?,28
test,How many minutes are in an hour and a half?,90
`,
  {
    display_name: "Simple short answers",
    description: "Ten easy sums on doses and units, each answered with a number.",
    taxonomy: taxonomy("Question answering", "Basic arithmetic"),
    task: "short_answer",
    input: "question",
    stop_sequences: ["\n"],
    metrics: [{ name: "exact_match" }, { name: "value_match" }, { name: "rouge_l" }],
  },
);

export const simpleClassification = simpleEntry(
  "simple_classification",
  `split,name,answer
train,Femur,Bone
train,Biceps,Muscle
train,Sternum,Bone
train,Deltoid,Muscle
train,Patella,Bone
test,Trapezius,Muscle
test,Tibia,Bone
test,Clavicle,Bone
test,Masseter,Muscle
test,Triceps,Muscle
test,Ulna,Bone
test,Soleus,Muscle
test,Scapula,Bone
test,Diaphragm,Muscle
test,Mandible,Bone
`,
  {
    display_name: "Simple classification",
    description: "Ten parts of the body, each to be called a bone or a muscle.",
    taxonomy: taxonomy("Classification", "Basic anatomy"),
    task: "classification",
    labels: ["Bone", "Muscle"],
    input: "name",
    stop_sequences: ["\n"],
    metrics: [{ name: "exact_match" }, { name: "accuracy" }],
  },
);
