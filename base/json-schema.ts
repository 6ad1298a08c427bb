// Checks values against a JSON Schema that a user wrote. Ajv is loaded only when there is a schema to check.
import type { JsonObject } from "./json.ts";

/** Says what is wrong with a value, or gives `undefined` if it fits. `name` is what the text calls the value. */
export type SchemaCheck = (value: unknown, name?: string) => string | undefined;

/** A schema that names no draft is read as draft 2020-12. It rejects if the schema is not valid. */
export const compileSchema = async (schema: JsonObject): Promise<SchemaCheck> => {
  const { Ajv2020 } = (await import("ajv/dist/2020.js")).default;
  // Providers add keywords of their own, and `format` is only a hint in JSON Schema, so neither is an error.
  const ajv = new Ajv2020({ strict: false, allErrors: true, validateFormats: false, ownProperties: true });
  // Schema libraries often name draft 7. Where a keyword differs between the two, the schema is rejected below.
  const { $schema: _draft, $async: _async, ...keywords } = schema;
  const validate = ajv.compile(keywords);
  return (value, name = "value") =>
    validate(value)
      ? undefined
      : (validate.errors ?? [])
          .map(({ instancePath, message, params }) => {
            const detail = params.additionalProperty ?? params.allowedValues;
            return `${name}${instancePath} ${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
          })
          .join("; ");
};
