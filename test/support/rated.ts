// A study with a lenient jury, and raters who fill in its sheets.
import { parse } from "csv-parse/sync";
import { seededRandom } from "../../base/statistics/random.ts";
import { jury as examine } from "../../jobs/results/jury.ts";
import { jobIn } from "./jobs.ts";
import { csv, jury, study } from "./study.ts";

const caseIn = (text: string) => Number(/case (\d+)/.exec(text)[1]);

/** What a careful reader gives a reply. Model m is a point better on every other case. */
export const trueScore = (prompt: string, reply: string) => {
  const random = seededRandom(caseIn(prompt));
  return 1 + Math.floor(3 * random()) + (reply.includes("fine") && random() < 0.5 ? 1 : 0);
};

/** The jury is a point too kind, except on every third case. */
export const juryScore = (prompt: string, reply: string) => trueScore(prompt, reply) + (caseIn(prompt) % 3 ? 1 : 0);

export const ratedStudy = async (
  rows: number,
  replyTo = (_case: number, _prompt: string): string | undefined => undefined,
) => {
  const s = await study({
    rows,
    benchmark: { access: "public", metrics: [jury(["a"])] },
    behaviour: ({ model, prompt }) => {
      if (!prompt.includes("<rubric_criteria>"))
        return replyTo(caseIn(prompt), prompt) ?? (model === "m" ? "fine" : "poor");
      const mark = { score: juryScore(prompt, prompt), explanation: "" };
      return JSON.stringify({ accuracy: mark, clarity: mark });
    },
  });
  s.edit("titer.yaml", "- local/m\n", "- local/m\n      - local/other\n");
  const examined = (flags = {}, ids: string[] = []) => jobIn(s, (project) => examine(project, ids, flags));
  let sheets = 0;
  return {
    ...s,
    examined,
    /** Writes a sheet, and gives its rows. */
    draw: async (items: number, flags = {}) => {
      const sheet = `sheet-${++sheets}.csv`;
      await examined({ sheet, items, ...flags });
      return parse(s.read(sheet), { bom: true, columns: true });
    },
    rate: (name: string, sheetRows, marksOf = (score: number, _row: number): unknown[] => [score, score]) => {
      const lines = sheetRows.map(({ item, prompt, reply }, row) => [
        item,
        ...marksOf(trueScore(prompt, reply), row).map(String),
        row === 0 ? `Rater of ${name}` : "",
      ]);
      s.write(name, csv([["item", "accuracy (1 to 5)", "clarity (1 to 5)", "rater"], ...lines]));
      return name;
    },
  };
};
