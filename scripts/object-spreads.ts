// Works around a slow path in V8, so that the source can use object spreads freely.
//
// For a literal that begins with a spread, V8 clones the object, and then makes a new hidden class for each field that
// is added to the clone. On Node 20, `{ ...row, id }` takes about 2,000 ns, and `{ ...[], ...row, id }` takes about
// 200 ns. The two give the same object, with its keys in the same order.
import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";
import ts from "typescript";

const withEmptySpreads = (path: string, text: string): string => {
  const starts: number[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isObjectLiteralExpression(node)) {
      const [first, second] = node.properties;
      if (first && second && ts.isSpreadAssignment(first)) starts.push(first.pos);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest));
  return [0, ...starts].map((start, index) => text.slice(start, starts[index])).join("...[],");
};

export const fastObjectSpreads: Plugin = {
  name: "fast-object-spreads",
  setup: ({ onLoad }): void =>
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const text = await readFile(path, "utf8");
      return { contents: /\{\s*\.\.\./.test(text) ? withEmptySpreads(path, text) : text, loader: "ts" };
    }),
};
