// Turns Effect Schema's report on a user's file into one plain message, with the path of the key at fault.
import * as Option from "effect/Option";
import type * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import * as SchemaAST from "effect/SchemaAST";
import { quoted, suggestion } from "./wording.ts";

export type KeyPath = readonly PropertyKey[];

interface SchemaProblem {
  readonly path: KeyPath;
  readonly problem: string;
  readonly fix: string;
}

const meansAbsent = (ast: SchemaAST.AST): boolean =>
  SchemaAST.isUndefinedKeyword(ast) || (SchemaAST.isLiteral(ast) && ast.literal === null);

/** A schema's `description` annotation completes the sentence "It must be …". */
const expectation = (ast: SchemaAST.AST): string => {
  if (SchemaAST.isTypeLiteral(ast)) {
    const required = ast.propertySignatures
      .filter(({ isOptional }) => !isOptional)
      .map(({ name }) => quoted(String(name)));
    return required.length > 0 ? `a mapping with ${required.join(", ")}` : "a mapping of keys to values";
  }
  if (SchemaAST.isTupleType(ast)) return Option.getOrElse(SchemaAST.getDescriptionAnnotation(ast), () => "a list");
  return Option.getOrElse(SchemaAST.getDescriptionAnnotation(ast), () =>
    SchemaAST.isUnion(ast)
      ? ast.types
          .filter((member) => !meansAbsent(member))
          .map(expectation)
          .join(" or ")
      : String(ast),
  );
};

const nameOf = (path: KeyPath): string => {
  const key = path.findLast((step) => typeof step === "string");
  if (key === undefined) return "the file";
  return typeof path.at(-1) === "number" ? `each item of ${quoted(key)}` : quoted(key);
};

const wrongValue = (path: KeyPath, ast: SchemaAST.AST, actual: unknown): SchemaProblem => {
  const wanted = expectation(ast);
  const needsQuotes = typeof actual === "number" || typeof actual === "boolean";
  return {
    path,
    problem: `${nameOf(path)} must be ${wanted}.`,
    fix:
      needsQuotes && Schema.is(Schema.make(ast))(String(actual))
        ? "Put the value in quotes."
        : `${actual === null || actual === undefined ? "Fill in" : "Correct"} the value.`,
  };
};

const problemsIn = (issue: ParseResult.ParseIssue, path: KeyPath, parent?: SchemaAST.AST): SchemaProblem[] => {
  switch (issue._tag) {
    case "Pointer":
      return problemsIn(issue.issue, path.concat(issue.path), parent);
    case "Composite": {
      const inner = [issue.issues].flat().flatMap((each) => problemsIn(each, path, issue.ast));
      if (!SchemaAST.isUnion(issue.ast)) return inner;
      const deeper = inner.filter((found) => found.path.length > path.length);
      return deeper.length > 0 ? deeper : [wrongValue(path, issue.ast, issue.actual)];
    }
    case "Unexpected": {
      const key = path.at(-1);
      if (typeof key !== "string" || !parent)
        return [wrongValue(path.slice(0, -1), parent ?? SchemaAST.neverKeyword, [])];
      const known = SchemaAST.getPropertySignatures(parent).map(({ name }) => String(name));
      return [{ path, problem: `unknown key ${quoted(key)}.`, fix: suggestion(key, known) }];
    }
    case "Missing":
      return typeof path.at(-1) === "number" && parent
        ? [wrongValue(path.slice(0, -1), parent, [])]
        : [{ path, problem: `${nameOf(path)} is missing.`, fix: "Add it." }];
    case "Transformation":
      return problemsIn(issue.issue, path, parent);
    default:
      return [wrongValue(path, issue.ast, issue.actual)];
  }
};

/** Describes the first problem. Effect lists unknown keys before missing ones, so a misspelt key gets a suggestion. */
export const describeParseError = ({ issue }: ParseResult.ParseError): SchemaProblem =>
  problemsIn(issue, [])[0] ?? { path: [], problem: "the file is not valid.", fix: "Correct it." };
