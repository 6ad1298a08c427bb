// Makes the two files that `import "titer"` finds: the ES module and its type declarations.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { generateDtsBundle } from "dts-bundle-generator";
import { build } from "esbuild";
import ts from "typescript";

const ENTRY = "index.ts";

/** The bundle is CommonJS, so this module names each of its exports. */
export const libraryModule = async (): Promise<string> => {
  const { metafile } = await build({ entryPoints: [ENTRY], format: "esm", metafile: true, write: false });
  const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
  return `import built from "./titer.bundle.js";\nexport const { ${names.join(", ")} } = built.library();\n`;
};

const declarationPath = (folder: string, source: string): string => join(folder, source.replace(/\.ts$/, ".d.ts"));

/** Declares each file by itself. Given the source, the generator would first type-check all of Titer, which is slow. */
const writeDeclarations = (folder: string): void => {
  const sources = new Set([ENTRY]);
  for (const source of sources) {
    const { outputText, diagnostics = [] } = ts.transpileDeclaration(readFileSync(source, "utf8"), {
      fileName: source,
      reportDiagnostics: true,
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
    mkdirSync(join(folder, dirname(source)), { recursive: true });
    writeFileSync(declarationPath(folder, source), outputText);
    for (const { fileName } of ts.preProcessFile(outputText).importedFiles) {
      if (!fileName.startsWith("."))
        throw new Error(`The library's types must not depend on a package, but ${source} imports ${fileName}.`);
      sources.add(join(dirname(source), fileName));
    }
  }
};

export const libraryDeclarations = (): string => {
  const folder = mkdtempSync(join(tmpdir(), "titer-types-"));
  try {
    writeDeclarations(folder);
    const compilerOptions = { strict: true, module: "Preserve", lib: ["ES2018"], types: [], skipLibCheck: true };
    const config = join(folder, "tsconfig.json");
    writeFileSync(config, JSON.stringify({ compilerOptions }));
    const output = { noBanner: true, exportReferencedTypes: false };
    return generateDtsBundle([{ filePath: declarationPath(folder, ENTRY), output }], {
      preferredConfigPath: config,
    }).join("");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};
