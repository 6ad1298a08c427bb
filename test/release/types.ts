// Writes a TypeScript program that uses all of a release's declarations.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { parse } from "yaml";

/** Users write values of these types, so each must take all that it took. They read values of the others. */
const WRITTEN_BY_USERS = ["Options", "ShardOptions", "Annotator", "Loader", "Metric", "Row"];

/** Each property at any depth, as a type. Assignment alone would not show that an optional property is gone. */
const propertiesOf = (checker: ts.TypeChecker, declared: ts.Type, name: string): string[] => {
  const type = declared.getNonNullableType();
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return [];
  if (checker.isArrayLikeType(type))
    return propertiesOf(checker, type.getNumberIndexType(), `NonNullable<${name}>[number]`);
  const isTiters = ({ declarations = [] }: ts.Symbol) =>
    !declarations.some((each) => each.getSourceFile().hasNoDefaultLib);
  return type
    .getProperties()
    .filter(isTiters)
    .flatMap((property) => {
      const inner = `NonNullable<${name}>["${property.name}"]`;
      return [inner, ...propertiesOf(checker, checker.getTypeOfSymbol(property), inner)];
    });
};

/** The release's example benchmarks, as a plug-in's author would write them with and without an annotation. */
const benchmarksIn = (release: string) =>
  readdirSync(join(release, "examples"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith("benchmark.yaml"))
    .flatMap((path, index) => {
      const { name: _, ...keys } = parse(readFileSync(join(release, "examples", path), "utf8"));
      const literal = JSON.stringify(keys);
      return [
        `const benchmark${index} = ${literal};`,
        `use<Titer.Benchmark[]>([benchmark${index}, ${literal}, ${literal} as const]);`,
      ];
    });

export const programUsing = (release: string) => {
  const entry = join(release, "dist/index.d.mts");
  const program = ts.createProgram([entry], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const uses = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))).flatMap((each) => {
    const symbol = each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each;
    if (symbol.flags & ts.SymbolFlags.Value) return `use<typeof Released.${each.name}>(Titer.${each.name});`;
    const parameters = (symbol.declarations[0] as ts.InterfaceDeclaration).typeParameters;
    const name = each.name + (parameters ? `<${parameters.map(() => '"argument"')}>` : "");
    const [from, to] = WRITTEN_BY_USERS.includes(name) ? ["Released", "Titer"] : ["Titer", "Released"];
    const properties = propertiesOf(checker, checker.getDeclaredTypeOfSymbol(symbol), `Titer.${name}`);
    return [`use<${to}.${name}>(some<${from}.${name}>());`, ...properties.map((property) => `some<${property}>();`)];
  });
  return [
    `import type * as Released from ${JSON.stringify(join(release, "dist/index.mjs"))};`,
    'import * as Titer from "titer";',
    "declare const some: <A>() => A;",
    "declare const use: <A>(value: A) => void;",
    ...uses,
    ...benchmarksIn(release),
  ].join("\n");
};
