// Bundles the script and the style sheet of the report's page. The build puts both into Titer's code as strings.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const bundlePageFile = (file: string): string =>
  buildSync({
    entryPoints: [fileURLToPath(new URL(`../report/site/page/${file}`, import.meta.url))],
    bundle: true,
    minify: true,
    lineLimit: 200,
    target: ["chrome111", "firefox115", "safari16.4"],
    write: false,
  })
    .outputFiles.map(({ text }) => text)
    .join("");

/** The keys are the global names that report/site/index-page.ts declares. */
export const PAGE_ASSETS = {
  TITER_PAGE_SCRIPT: (): string => bundlePageFile("main.ts"),
  TITER_PAGE_STYLE: (): string => bundlePageFile("style.css"),
};

export const pageDefines = (): Record<string, string> =>
  Object.fromEntries(Object.entries(PAGE_ASSETS).map(([name, make]) => [name, JSON.stringify(make())]));
