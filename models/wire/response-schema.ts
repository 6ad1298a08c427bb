// What the protocols share in sending a response schema. The schema itself is always sent as the user wrote it.
import { isObject, type JsonObject } from "../../base/json.ts";

/** Some providers want a name for the schema. It is sent, so changing it bills every user again. */
export const SCHEMA_NAME = "response";

/** Whether every object in the schema requires all of its properties and allows no others. */
const isClosed = (schema: unknown): boolean => {
  if (!isObject(schema)) return true;
  const { type, properties, required, additionalProperties, items, anyOf, $defs, definitions } = schema;
  const isOfObject = properties !== undefined || [type].flat().includes("object");
  const names = Object.keys(properties ?? {});
  if (isOfObject && (additionalProperties !== false || !names.every((name) => [required].flat().includes(name))))
    return false;
  const inner = [properties, anyOf, $defs, definitions].flatMap((group) => Object.values(group ?? {}));
  return [items, ...inner].every(isClosed);
};

/** OpenAI enforces a schema only in strict mode, and rejects that mode for a schema that isn't closed. */
export const openaiSchema = (schema: JsonObject): JsonObject => ({
  name: SCHEMA_NAME,
  schema,
  strict: isClosed(schema),
});
