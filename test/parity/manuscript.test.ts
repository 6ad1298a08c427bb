// Compiles a manuscript's files with the real pdfLaTeX, and reads the PDF.
import { expect, test } from "vitest";
import { pdflatexText } from "../../report/paper/latex-text.ts";
import { manuscriptTables } from "../../report/paper/manuscript-tables.ts";
import { numbersOf } from "../../report/paper/numbers.ts";
import { numbersLatex } from "../../report/paper/numbers-latex.ts";
import { pdfFigures } from "../../report/paper/pdf-figures.ts";
import { boardWith, LONG_NAMES, VARIANTS } from "../support/figures.ts";
import { type Folder, folder, start } from "../support/folder.ts";

const pdflatex = (dir: Folder) => start("pdflatex", ["-interaction=nonstopmode", "main"], dir.root);

/** Fails on any error, and on anything that runs into a margin. */
const compiled = async (dir: Folder) => {
  const { code, stdout } = await pdflatex(dir);
  expect(code, stdout).toBe(0);
  expect(stdout).not.toMatch(/Overfull|Float too large|multiply defined/);
  return (await start("pdftotext", ["-layout", "main.pdf", "-"], dir.root)).stdout.replace(/\s+/g, " ");
};

const article = (body: string) =>
  `\\documentclass{article}\\usepackage{booktabs,graphicx}\\input{numbers}\\begin{document}\n${body}\n\\end{document}\n`;

const boardOf = (names: string[], titles: string[], marks = []) => {
  const board = boardWith(
    names.map((name, index) => ({ name, score: 0.9 - index / 20, cost: index })),
    titles,
    { marks, caveats: ["A caveat that holds for every result."], manifest: `sha256:${"cd".repeat(32)}` },
  );
  return {
    ...board,
    variant_tables: board.variant_tables?.map((table) => ({
      ...table,
      variants: table.variants.map((row) => ({ ...row, p_value: null })),
      pairs: table.pairs.map((row) => ({ ...row, p_value: 0.0001 })),
    })),
    columns: board.columns.map((column) => ({ ...column, benchmark: column.title })),
    cells: board.cells.map((cell) => ({ ...cell, run: `${cell.column}:model=${cell.model}` })),
    tables: board.tables.map((table) => ({
      ...table,
      id: table.title,
      notes: [],
      standings: table.standings.map((standing) => ({ ...standing, mean_win_rate: standing.macro_average })),
    })),
  };
};

const folderFor = (board, more = []) =>
  folder(
    Object.fromEntries(
      [numbersLatex(board, numbersOf(board, [])), ...more].map(({ path, content }) => [path, content]),
    ),
  );

test("the example manuscript compiles, and its number follows an edit to the prompt", async () => {
  const dir = folder();
  await dir.titer(["init", "--example", "paper"]);
  const score = async () => (await dir.json("run")).runs[0].scores.exact_match.mean.toFixed(3);
  const manuscript = async () => {
    expect((await dir.titer(["export", "-o", "paper"])).code).toBe(0);
    return compiled(dir);
  };
  const before = await score();
  expect(await manuscript()).toContain(`accuracy of ${before} (95% interval`);

  dir.edit("triage/prompt.txt", "How soon", "How quickly");
  expect(await manuscript()).toMatch(new RegExp(`accuracy of ${before} ?\\[stale\\]`));
  const after = await score();
  expect(after).not.toBe(before);
  await manuscript();
  expect(await start("bibtex", ["main"], dir.root)).toMatchObject({ code: 0 });
  await compiled(dir);
  const text = await compiled(dir);
  expect(text).toContain(`accuracy of ${after} (95% interval`);
  expect(text).not.toMatch(/\[stale\]|\?\?|\[\?/);
  expect(text).toMatch(/Methods.*Results.*References.*How quickly/);

  const figure = dir.bytes("paper/figures/forest.pdf");
  await dir.titer(["export", "-o", "abroad"], { TZ: "Asia/Kathmandu", LC_ALL: "tr_TR.UTF-8" });
  expect(dir.bytes("abroad/figures/forest.pdf").equals(figure)).toBe(true);
});

test("a name may hold any character, and an unknown name is an error", async () => {
  const dir = folderFor(boardOf(["a_b%c#d&e$f~g^h", "模型/é", "x{y}\\z"], ["Quiz"]));
  dir.write(
    "main.tex",
    article(String.raw`\newcommand{\best}{c0:model=模型/é}
      A \titer{c0:model=a_b%c#d&e$f~g^h}{exact_match} B \textit{\titerci{c0:model=a\_b\%c\#d\&e\$f~g^h}{exact\_match}}
      C $\titer{\best}{exact_match}$ D \titerhigh{x\{y\}\\z}{macro_average} E
      \section{F \titerlow{\best}{exact_match}}`),
  );
  expect(await compiled(dir)).toMatch(/A 0.900 B 0.850 to 0.950 C 0.850 D 0.850 E 1 F 0.800/);

  for (const citation of ["titer{c0:model=x}{exact_match}", "titerrank{c0:model=模型/é}{exact_match}"]) {
    dir.write("main.tex", article(`\\${citation}`));
    expect(await pdflatex(dir)).toMatchObject({ code: 1, stdout: expect.stringContaining("There is no such number") });
  }
});

test("a run may be cited without its sample size, and an address can be copied from the page", async () => {
  const board = boardOf(["a_b%c", "é"], ["Quiz"]);
  const cells = board.cells.map((cell) => ({ ...cell, run: cell.run.replace(":", ":max_eval_instances=5,") }));
  const dir = folderFor({ ...board, cells });
  const url = `https://example.org/${"0a".repeat(20)}/challenge_data_json/clinical_task_test1_full.json`;
  dir.write(
    "main.tex",
    article(String.raw`A \titer{c0:model=a_b%c}{exact_match} B \titer{c0:model=é,max_eval_instances=5}{exact_match}
      \par\sloppy ${pdflatexText(url)}`),
  );
  expect((await compiled(dir)).replaceAll(" ", "")).toContain(`A0.900B0.850${url}`);
});

test.each([
  [9, Array.from({ length: 37 }, (_, index) => `${index % 9 ? "Quiz" : "[R&D] 50% Ärzte 问答 \\input{x}"} ${index}`)],
  [12, VARIANTS],
  [4, ["W".repeat(150), "Quiz"]],
])("with %i long model names, every table and figure stays inside the margins", async (models, titles) => {
  const board = boardOf(LONG_NAMES.slice(-models), titles, ["stale"]);
  const [tables, figures] = [manuscriptTables(board), await pdfFigures(board)];
  const dir = folderFor(board, [...tables, ...figures]);
  const size = "width=\\linewidth,height=0.9\\textheight,keepaspectratio";
  const body = [
    ...tables.map(({ path }) => `\\input{${path}}`),
    ...figures.map(({ path }) => `\\begin{figure}[p]\\includegraphics[${size}]{${path}}\\end{figure}`),
  ];
  dir.write("main.tex", article(body.join("\n")));
  expect(await compiled(dir)).toContain("Scores by benchmark and model");
  expect(dir.read("main.aux").match(/\\newlabel\{tab:/g)).toHaveLength(tables.length);
});

test("pdfLaTeX accepts every character once it is escaped", async () => {
  const characters = Array.from({ length: 0x2300 }, (_, code) => String.fromCodePoint(code));
  const dir = folder({ "numbers.tex": "" });
  dir.write("main.tex", article(`\\raggedright ${characters.map(pdflatexText).join("\n")}`));
  expect(await compiled(dir)).toContain("[U+0416]");
});
