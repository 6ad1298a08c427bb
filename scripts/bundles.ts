// Bundles the command and the library. The bundles are CommonJS, because Node 20 can't cache the bytecode of ES modules.

import { basename } from "node:path";
import { type BuildOptions, type BuildResult, build, type Plugin } from "esbuild";
import { fastObjectSpreads } from "./object-spreads.ts";

/** These have native binaries or fonts, so they are loaded from node_modules. Every other dependency is bundled. */
export const EXTERNAL_PACKAGES = ["better-sqlite3", "esbuild", "@expo-google-fonts/arimo"];

/** These are large, and few commands need them. Each gets its own bundle, so that the other commands start sooner. */
const SEPARATE_BUNDLES = [
  "undici",
  "ajv/dist/2020.js",
  "iconv-lite",
  "hyparquet-writer",
  "pdfkit",
  "svg-to-pdfkit",
  "@aws-sdk/credential-provider-node",
  "@pydantic/genai-prices",
  "gpt-tokenizer/encoding/cl100k_base",
];

/** The command and the library share one bundle, and each runs only the modules that it needs. */
const ENTRY = `exports.command = () => require("./cli/main.ts"); exports.library = () => require("./index.ts");`;

const bundleName = (specifier: string): string => `${basename(specifier)}.bundle`;

const importSeparateBundles: Plugin = {
  name: "separate-bundles",
  setup: ({ onResolve }): void => {
    onResolve({ filter: new RegExp(`^(${SEPARATE_BUNDLES.join("|")})$`) }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: `./${bundleName(path)}.js`, external: true },
    );
    onResolve({ filter: /\/native-import\.ts$/ }, () => ({ path: "./native-import.js", external: true }));
  },
};

/** yazl computes a zip's checksums with a package that is plain JavaScript. Node's own function is seven times faster. */
const nativeCrc32: Plugin = {
  name: "native-crc32",
  setup: ({ onResolve, onLoad }): void => {
    onResolve({ filter: /^buffer-crc32$/ }, ({ path }) => ({ path, namespace: "native-crc32" }));
    onLoad({ filter: /./, namespace: "native-crc32" }, () => ({
      contents: 'exports.unsigned = require("node:zlib").crc32;',
    }));
  },
};

export type Bundles = BuildResult<{ metafile: true; write: false }>;

/** Writes nothing. `define` maps global names to the JSON that replaces them. */
export const buildBundles = (define: Record<string, string>): Promise<Bundles[]> => {
  const common = {
    define,
    external: EXTERNAL_PACKAGES,
    outdir: "dist",
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: "none",
    metafile: true,
    write: false,
  } as const satisfies BuildOptions;
  const loadedFromBytecode = {
    ...common,
    // Code that is loaded from bytecode can't use `import()`. Template literals become plain strings so that
    // `escapeNonAscii` is safe: an escape would change the raw text of a tagged template.
    supported: { "dynamic-import": false, "template-literal": false },
    define: { ...define, "import.meta.url": "importMetaUrl" },
    banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
    plugins: [fastObjectSpreads, importSeparateBundles, nativeCrc32],
  };
  return Promise.all([
    build({ ...common, entryPoints: { cli: "cli/start/launch.ts", "native-import": "base/native-import.ts" } }),
    build({ ...loadedFromBytecode, stdin: { contents: ENTRY, resolveDir: "." }, entryNames: bundleName("titer") }),
    ...SEPARATE_BUNDLES.map((specifier) =>
      build({
        ...loadedFromBytecode,
        entryPoints: { [bundleName(specifier)]: specifier },
        // Under Node, a dependency of pdfkit reads its tables from a file beside it. For browsers, they are in its code.
        ...(specifier === "pdfkit" && { conditions: ["module", "browser"] }),
      }),
    ),
  ]);
};

/**
 * esbuild leaves characters that are not ASCII in regular expressions. The launcher reads a bundle as Latin-1, and a
 * single wider character would also make V8 hold the whole source at two bytes for each character.
 */
export const escapeNonAscii = (code: string): string =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
