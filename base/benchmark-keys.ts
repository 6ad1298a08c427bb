// The keys of a benchmark file. "npm run schemas" writes this file from their schema, so don't edit it.

export type Between100000000100000000 = number;
export type Between01 = Between011 | null;
export type Between011 = number;
export type Between1100 = Between11001 | null;
export type Between11001 = number;
/**
 * How many completions to ask for in each request. The default is 1.
 */
export type LessThanOrEqualTo10000 = LessThanOrEqualTo100001 | null;
export type LessThanOrEqualTo100001 = number;

export interface BenchmarkKeys {
  /**
   * Names its runs. A plug-in's benchmark takes the name that it is exported under.
   */
  name?: string;
  /**
   * Its title in tables and reports.
   */
  display_name?: string | null;
  /**
   * Free text about it. This is not put in manifests.
   */
  description?: string | null;
  /**
   * The leaderboard has a table for each category.
   */
  category?: string | null;
  /**
   * What the task is, and where it belongs in clinical work.
   */
  taxonomy?: {
    task?: string | null;
    what?: string | null;
    when?: string | null;
    who?: string | null;
    language?: string | null;
  } | null;
  /**
   * The licence of its data.
   */
  license?: string | null;
  /**
   * How to cite it.
   */
  citation?: string | null;
  /**
   * Where the prompt's wording came from.
   */
  prompt_source?: string | null;
  /**
   * The digest of the wording that `titer copy` wrote. Once the wording differs, `prompt_source` is not credited.
   */
  prompt_sha256?: string | null;
  /**
   * How likely it is that models were trained on it. The default is unknown.
   */
  contamination_risk?: ("unknown" | "low" | "medium" | "high") | null;
  /**
   * More free text. This is not put in manifests.
   */
  notes?: string | null;
  /**
   * What a reader of its scores should know.
   */
  caveats?: string[] | null;
  /**
   * Who may see its text. Gated and private text goes only to in-process models and those with allow_private.
   */
  access?: "public" | "gated" | "private";
  /**
   * The data: a file, a folder or a glob. Give either this or `source`.
   */
  dataset_file?: string | null;
  /**
   * Where to get the data, such as a path, a URL or a repository.
   */
  source?:
    | (
        | {
            path?: string | null;
            inline?: string | null;
            url?: (string | string[]) | null;
            github?: string | null;
            huggingface?: string | null;
            google_drive?: string | null;
            codalab?: string | null;
            revision?: string | null;
            config?: string | null;
            sha256?: string | null;
            files?: string | null;
            split?: string | null;
          }
        | {
            path?: string | null;
            inline?: string | null;
            url?: (string | string[]) | null;
            github?: string | null;
            huggingface?: string | null;
            google_drive?: string | null;
            codalab?: string | null;
            revision?: string | null;
            config?: string | null;
            sha256?: string | null;
            files?: string | null;
            split?: string | null;
          }[]
      )
    | null;
  /**
   * The files' format. By default it is found from each file.
   */
  format?: ("csv" | "tsv" | "json" | "jsonl" | "xlsx" | "parquet" | "feather" | "text") | null;
  /**
   * The encoding of the data and the templates, by its usual label, like windows-1251 or macintosh.
   */
  encoding?: string | null;
  /**
   * The sheet to read in a workbook.
   */
  sheet?: string | null;
  /**
   * The row that names the columns.
   */
  header_row?: number | null;
  /**
   * The path to the rows in a JSON file, like `exams.*.data`.
   */
  records?: string | null;
  /**
   * The name of a loader that reads the files.
   */
  loader?: string | null;
  /**
   * Settings for a built-in loader.
   */
  loader_options?: {
    [k: string]: string;
  } | null;
  /**
   * With `format: text`, each file is a column and each line is a row. These are the columns' names.
   */
  aligned_lines?: string[] | null;
  /**
   * Edits to apply to every cell, in order.
   */
  clean?: (("trim" | "newlines" | "title" | "python_list") | ("trim" | "newlines" | "title" | "python_list")[]) | null;
  /**
   * Makes a row for each of these columns, with the fields `column` and `value`.
   */
  unpivot?: string[] | null;
  /**
   * Names for paths into a row, with any changes to their values.
   */
  fields?: {
    [k: string]:
      | string
      | {
          from: string;
          remove?: string | null;
          clean?:
            | (("trim" | "newlines" | "title" | "python_list") | ("trim" | "newlines" | "title" | "python_list")[])
            | null;
          map?: {
            [k: string]: string;
          } | null;
          beside?: string | null;
          separator?: string | null;
        };
  } | null;
  /**
   * Conditions that a row must pass, by field.
   */
  filter?: {
    [k: string]:
      | string
      | string[]
      | {
          not?: (string | string[]) | null;
          matches?: string | null;
        };
  } | null;
  /**
   * Rows that are equal in these fields become one row.
   */
  collapse?: (string | string[]) | null;
  /**
   * The name of an added field that counts the kept rows from 1.
   */
  row_number?: string | null;
  /**
   * The column that identifies a row, so that results can be paired after the rows are edited.
   */
  id_field?: string | null;
  /**
   * The split to score. The default is test.
   */
  split?: string | null;
  /**
   * The column that names each row's split.
   */
  split_field?: string | null;
  /**
   * A second split that the sample is also drawn from, as HELM does. Its rows are not sent.
   */
  shares_cap_with?: string | null;
  /**
   * Titer writes this when it makes a benchmark from a Python run spec. Don't set it yourself.
   */
  scenario?: {
    helm: string;
    arguments: {
      [k: string]: string;
    };
    modules: {
      [k: string]: string;
    };
    examples: number;
    split_order: Between100000000100000000[];
  } | null;
  /**
   * The fields that name images, audio or video.
   */
  media?: (string | string[]) | null;
  /**
   * The folder or archive that holds the media files.
   */
  media_source?:
    | (
        | string
        | {
            path?: string | null;
            inline?: string | null;
            url?: (string | string[]) | null;
            github?: string | null;
            huggingface?: string | null;
            google_drive?: string | null;
            codalab?: string | null;
            revision?: string | null;
            config?: string | null;
            sha256?: string | null;
            files?: string | null;
            split?: string | null;
          }
      )
    | null;
  /**
   * The kind of task. It decides the standard prompt and the default metrics.
   */
  task?: ("multiple_choice" | "short_answer" | "classification" | "open_ended" | "extraction") | null;
  /**
   * The fields that the standard prompt shows to the model.
   */
  input?: (string | string[]) | null;
  /**
   * The path to the right answer. The default is correct_answer.
   */
  answer?: string | null;
  /**
   * How the answer names an option. An index counts from 0, and a number from 1.
   */
  answer_as?: ("letter" | "index" | "number" | "text") | null;
  /**
   * The field that holds all the options, or one field for each option.
   */
  options?: (string | string[]) | null;
  /**
   * The labels of a classification, or options that are the same for every row.
   */
  labels?: string[] | null;
  /**
   * The label that counts as positive. It brings sensitivity, specificity, ppv and npv.
   */
  positive_label?: string | null;
  /**
   * Whether a row's answer is a set of options or labels, all of which must be given.
   */
  multiple_answers?: boolean | null;
  /**
   * Whether to shuffle the options, or the seed to shuffle them with.
   */
  shuffle?: (boolean | number) | null;
  /**
   * Examples with their answers, shown before each question.
   */
  few_shot?: {
    count: number;
    split?: string | null;
    seed?: number | null;
    method?: ("stable" | "helm") | null;
    ending?: string | null;
  } | null;
  /**
   * Also scores each value of these fields.
   */
  group_by?: (string | string[]) | null;
  /**
   * Rows that are equal in these fields are not independent, which widens the intervals.
   */
  cluster_by?: (string | string[]) | null;
  /**
   * Fields that the model is meant to see, although they look like a model's output.
   */
  allow_inputs?: (string | string[]) | null;
  /**
   * Values that a run's entry may set. Each is filled in wherever another key's value names it.
   */
  arguments?: {
    [k: string]: {
      values?: string[] | null;
      default?: string | null;
    };
  } | null;
  /**
   * The file that holds the prompt's template.
   */
  prompt_file?: string | null;
  /**
   * The prompt's template, with a slot like `{column}` for each cell.
   */
  prompt?: string | null;
  /**
   * A field with a JSON list of messages, which are sent in place of a prompt.
   */
  conversation?: string | null;
  /**
   * Text before the examples and the question.
   */
  instructions?: string | null;
  /**
   * Text before the filled template.
   */
  input_prefix?: string | null;
  /**
   * Text after the filled template.
   */
  input_suffix?: string | null;
  /**
   * Text that is cited from string literals in Python files, by name.
   */
  wording?: {
    [k: string]: {
      url: string;
      sha256: string;
      line: number;
      ordinal?: number | null;
      slots?: string[] | null;
      replace?: {
        [k: string]: string;
      } | null;
      without?: number | null;
    };
  } | null;
  /**
   * Text after each question.
   */
  answer_cue?: string | null;
  /**
   * Set it to false if the question's own text lists the options.
   */
  show_options?: boolean | null;
  /**
   * The system message, with slots as in the prompt.
   */
  system_prompt?: string | null;
  /**
   * Pairs of user and assistant messages that come before the prompt.
   */
  turns?:
    | {
        role: "user" | "assistant";
        content: string;
      }[]
    | null;
  /**
   * A conversation of several turns, with a simulated patient or a script of the user's turns.
   */
  dialogue?: {
    patient?: {
      model?: string | null;
      prompt: string;
      message?: string | null;
      max_tokens?: number | null;
      temperature?: number | null;
      end_when?: {
        contains?: (string | string[]) | null;
        lacks?: (string | string[]) | null;
      } | null;
    } | null;
    others?: {
      [k: string]: {
        model?: string | null;
        prompt: string;
        message?: string | null;
        max_tokens?: number | null;
        temperature?: number | null;
        end_when?: {
          contains?: (string | string[]) | null;
          lacks?: (string | string[]) | null;
        } | null;
        answers: string | string[];
      };
    } | null;
    script?: string[] | null;
    script_field?: string | null;
    opens?: ("model" | "patient") | null;
    first_line?: string | null;
    end_when?: {
      contains?: (string | string[]) | null;
      lacks?: (string | string[]) | null;
    } | null;
    max_turns?: number | null;
    last_turn_note?: string | null;
    message?: string | null;
    closing_question?: string | null;
    drop_last_turn?: boolean | null;
  } | null;
  /**
   * The tools that the model may call, by their names in a plug-in.
   */
  tools?: {
    /**
     * @minItems 1
     */
    names: string[];
    max_rounds?: number | null;
  } | null;
  /**
   * What to do with a slot that names no column. The default is an error.
   */
  missing_fields?: ("error" | "empty") | null;
  /**
   * A JSON Schema that the reply must fit, or the path of a file that holds one.
   */
  response_schema?:
    | (
        | string
        | {
            [k: string]: Unknown;
          }
      )
    | null;
  /**
   * Changes to each instance, such as typos or other drug names, that should not change its answer.
   */
  perturbations?:
    | {
        name:
          | "lowercase"
          | "extra_space"
          | "space"
          | "contraction"
          | "expansion"
          | "typos"
          | "misspellings"
          | "filler_words"
          | "gender"
          | "mild_mix"
          | "option_order"
          | "swap"
          | "replace";
        label?: string | null;
        fields?: (string | string[]) | null;
        prob?: Between01;
        spaces?: Between1100;
        mode?: ("terms" | "pronouns") | null;
        from?: ("neutral" | "female" | "male") | null;
        to?: ("neutral" | "female" | "male") | null;
        by?: number | null;
        table?: string | null;
        with?: {
          [k: string]: string;
        } | null;
      }[]
    | null;
  completions?: LessThanOrEqualTo10000;
  /**
   * The longest reply. The default is 1024.
   */
  max_tokens?: number | null;
  /**
   * The sampling temperature. The default is 0.
   */
  temperature?: number | null;
  /**
   * Each answer is cut at the first of these.
   */
  stop_sequences?: string[] | null;
  /**
   * A file that a metric needs, such as a database for SQL queries.
   */
  metric_source?: {
    path?: string | null;
    inline?: string | null;
    url?: (string | string[]) | null;
    github?: string | null;
    huggingface?: string | null;
    google_drive?: string | null;
    codalab?: string | null;
    revision?: string | null;
    config?: string | null;
    sha256?: string | null;
    files?: string | null;
    split?: string | null;
  } | null;
  /**
   * The metrics to compute. The first is the main one. The default depends on the task.
   */
  metrics?:
    | {
        name: string;
        prompt_file?: string | null;
        prompt?: string | null;
        criteria?: string[] | null;
        reported_as?: string | null;
        annotator?: string | null;
        checklist?: string | null;
        yes_no?: {
          read?: ("word" | "contains" | "exact") | null;
          system_prompt?: string | null;
          extract_prompt?: string | null;
          needs?: string | null;
        } | null;
        length_penalty?: {
          center: number;
          per_500_characters: number;
        } | null;
        dimensions?:
          | (
              | string[]
              | {
                  [k: string]: string;
                }
            )
          | null;
        judges?:
          | {
              name: string;
              model_name?: string | null;
            }[]
          | null;
        scale?: [number, number] | null;
        quorum?: number | null;
        attached?: {
          file: string;
          source: string;
          range?: [number, number] | null;
        } | null;
        tolerance?: {
          absolute?: number | null;
          relative?: number | null;
        } | null;
        ordered?: boolean | null;
      }[]
    | null;
}
export interface Unknown {
  [k: string]: unknown;
}
