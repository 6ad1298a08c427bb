// The commands that look into results and archive them. They are loaded only when one is run.
import * as Effect from "effect/Effect";
import { bundle } from "../../jobs/exchange/bundle.ts";
import { exportSuite } from "../../jobs/exchange/export.ts";
import { importFrom } from "../../jobs/exchange/import.ts";
import type { Job } from "../../jobs/in-project.ts";
import { cite, diff, explain, explainInstance } from "../../jobs/results/audit.ts";
import { verify } from "../../jobs/results/verify.ts";
import { findAggregation } from "../../report/leaderboard/saved.ts";
import { print } from "../output.ts";
import { type Flags, failUnless, inThisProject, show } from "../perform.ts";
import { aggregationText } from "../text/aggregation.ts";
import { bundleText, exportText, helmImportText, importText } from "../text/archive.ts";
import { diffText } from "../text/diff.ts";
import { explainText } from "../text/explain.ts";
import { instanceText } from "../text/instance.ts";
import { verifyText } from "../text/verify.ts";

export const explainCommand = async (
  id: string,
  { instance, ...flags }: Flags & { readonly instance?: string },
): Promise<void> => {
  if (instance !== undefined) {
    show(flags, await inThisProject(flags, (project) => explainInstance(project, id, instance)), instanceText);
    return;
  }
  const found = await inThisProject(flags, (project) =>
    Effect.flatMap(
      findAggregation(project, id),
      (file): Job<{ file: { bytes: Buffer }; text: () => string }> =>
        file
          ? Effect.succeed({ file, text: () => aggregationText(file) })
          : Effect.map(explain(project, id), (lineage) => ({ file: lineage.file, text: () => explainText(lineage) })),
    ),
  );
  // The very bytes, so that their digest is the id.
  if (flags.json) process.stdout.write(found.file.bytes);
  else print(found.text());
};

export const diffCommand = async (first: string, second: string, flags: Flags): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => diff(project, first, second)), diffText);
};

export const citeCommand = async (id: string, flags: Flags & { readonly format: "text" | "bibtex" }): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => cite(project, id)), (cited) => cited[flags.format]);
};

export const verifyCommand = async (target: string, flags: Flags & { readonly runPlugins?: boolean }): Promise<void> =>
  failUnless(
    show(flags, await inThisProject(flags, (project) => verify(project, target, flags.runPlugins === true)), verifyText)
      .ok,
  );

export const bundleCommand = async (flags: Flags & Parameters<typeof bundle>[1]): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => bundle(project, flags)), bundleText);
};

export const importCommand = async (path: string, flags: Flags): Promise<void> => {
  const imported = await inThisProject(flags, (project) => importFrom(project, path, flags.suite));
  if ("bundle" in imported) show(flags, imported, importText);
  else failUnless(show(flags, imported, helmImportText).runs.every(({ status }) => status === "complete"));
};

export const exportCommand = async (flags: Flags & Parameters<typeof exportSuite>[1]): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => exportSuite(project, flags)), exportText);
};
