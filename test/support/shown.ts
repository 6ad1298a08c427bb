// A small suite with something for every part of the report to show, and the server that shows it.
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { type Folder, REPOSITORY, start } from "./folder.ts";
import { type Behaviour, verdict } from "./stand-in.ts";
import { csv, jury, study } from "./study.ts";

export const HOSTILE =
  '</script></title><script>window.pwned=1</script><img src="x" onerror="window.pwned=1"><!-- ]]> & $& \u2028 .*';

/** In the private benchmark's rows, replies, verdicts, groups and description. */
export const SECRET = "zebra-4471";

const QUIZ_ROWS = 30;

/** On the quiz, m gives no label for case 3 and the wrong one for case 4, and is cut short on case 5. other always says no. */
const behaviour: Behaviour = ({ model, prompt }) => {
  const index = Number(/case (\d+)/.exec(prompt)?.[1]);
  if (model === "judge-a") return `${verdict(4)} ${prompt.includes(SECRET) ? SECRET : ""}`;
  if (model === "judge-b") return verdict(index === 1 ? 2 : 4);
  if (model === "judge-c") return index === 2 ? "No idea." : verdict(4).replace('"a"', () => JSON.stringify(HOSTILE));
  if (prompt.includes("Write")) return `${prompt.includes(SECRET) ? SECRET : HOSTILE} from ${model}`;
  if (model === "other") return "no";
  if (index === 5) return { text: "Well", finish: "length" };
  return index === 3 ? HOSTILE : index % 2 === 0 && index !== 4 ? "yes" : "no";
};

const notes = (text: string) =>
  csv([
    ["question", "correct_answer", "ward"],
    ...[0, 1, 2].map((index) => [`Write up case ${index}: ${text}`, `Note ${index}`, text]),
  ]);

const EVERY_RUN = [
  ...["bench", "notes", "charts"].flatMap((name) => ["m", "other"].map((model) => `${name}.yaml:model=local/${model}`)),
  "bench.yaml:model=baseline/random",
];

export const PRIVATE_RUN = ["charts.yaml:model=local/m"];

export const shownStudy = async (entries = EVERY_RUN) => {
  const judged = { prompt_file: "prompt.txt", metrics: [jury(undefined, { quorum: 2 })] };
  const dir = await study({
    behaviour,
    rows: QUIZ_ROWS,
    model: { allow_private: true, price: { input: 1000, output: 1000 } },
    benchmark: {
      display_name: "Quiz",
      access: "public",
      category: "Triage",
      task: "classification",
      labels: ["yes", "no"],
      metrics: [{ name: "accuracy" }],
    },
    files: {
      "notes.csv": notes(HOSTILE),
      "notes.yaml": stringify({
        ...judged,
        name: "notes",
        display_name: HOSTILE,
        description: HOSTILE,
        category: HOSTILE,
        access: "public",
        dataset_file: "notes.csv",
      }),
      "charts.csv": notes(SECRET),
      "charts.yaml": stringify({
        ...judged,
        name: "charts",
        description: SECRET,
        access: "private",
        dataset_file: "charts.csv",
        group_by: "ward",
      }),
    },
  });
  const { runs } = await dir.report({ entries });
  const partOf = (benchmark: string, model = "local/m") => {
    const run = runs.find((each) => each.benchmark === benchmark && each.model === model);
    if (!run?.manifest) throw new Error(`${model} has no result on ${benchmark}`);
    return run.manifest.slice(7, 19);
  };
  return { ...dir, partOf };
};

export const serving = async ({ root }: Pick<Folder, "root">, ...flags: string[]) => {
  const done = start(process.execPath, [join(REPOSITORY, "dist/cli.js"), "serve", ...flags], root);
  onTestFinished(async () => {
    done.child.kill();
    await done;
  });
  const url = await new Promise<string>((resolve, reject) => {
    let printed = "";
    done.child.stdout.on("data", (text) => {
      printed += text;
      const [, found] = /(http:\S+?)["\n]/.exec(printed) ?? [];
      if (found) resolve(found);
    });
    done.then(({ stderr }) => reject(new Error(stderr)), reject);
  });
  return { url: new URL(url), done };
};
