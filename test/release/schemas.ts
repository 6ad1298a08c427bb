// What a build's JSON Schemas allow.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A line for each key, type and listed value. Unions and references are followed, so their layout may change. */
const allowedBy = (node, path: string, root, references: string[] = []): string[] => {
  if (typeof node !== "object") return [];
  const inner = (child, step = "") => allowedBy(child, path + step, root, references);
  if (node.$ref !== undefined) {
    if (references.includes(node.$ref)) return [];
    return allowedBy(root.$defs[node.$ref.split("/").at(-1)], path, root, [...references, node.$ref]);
  }
  return [
    path,
    ...[node.type ?? []].flat().map((type) => `${path}: ${type}`),
    ...(node.enum ?? []).map((value) => `${path} = ${JSON.stringify(value)}`),
    ...(node.anyOf ?? []).flatMap((member) => inner(member)),
    ...Object.entries(node.properties ?? {}).flatMap(([key, child]) => inner(child, `.${key}`)),
    ...[node.additionalProperties, ...Object.values(node.patternProperties ?? {})].flatMap((map) => inner(map, ".*")),
    ...[node.items, node.additionalItems].flat().flatMap((item) => inner(item, "[]")),
  ];
};

export const schemaKeysOf = (build: string) =>
  readdirSync(join(build, "schemas")).flatMap((name) => {
    const schema = JSON.parse(readFileSync(join(build, "schemas", name), "utf8"));
    return allowedBy(schema, name, schema);
  });
