// The tool calls that a row expects, and how many of them the model made.
import { isDeepStrictEqual } from "node:util";
import { inputError } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { fromData } from "../base/marked-text.ts";
import type { ToolCall } from "../base/plugin-types.ts";
import type { Instance } from "./records.ts";

export const EXPECTED_CALLS = "expected_calls";

type ExpectedCall = { readonly name: string; readonly arguments?: Readonly<Record<string, unknown>> };

/** Any other key is refused, because a misspelled `arguments` would let every call match. */
const isExpectedCall = (value: unknown): value is ExpectedCall =>
  isObject(value) &&
  typeof value.name === "string" &&
  Object.entries(value).every(([key, inner]) => key === "name" || (key === "arguments" && isObject(inner)));

/** It throws if the cell is malformed, or if it names a tool that is not among `offered`. */
export const expectedCallsOf = ({ id, fields }: Instance, offered?: readonly string[]): ExpectedCall[] => {
  const calls = parseJson(fields[EXPECTED_CALLS] ?? "");
  if (!Array.isArray(calls) || !calls.every(isExpectedCall))
    throw inputError(
      {},
      `"${EXPECTED_CALLS}" of instance ${id} is not a JSON list of calls.`,
      'Write it like [{"name": "find_patient", "arguments": {"id": 3}}], or [] if no call is expected.',
    );
  const unknown = offered && calls.find(({ name }) => !offered.includes(name));
  if (unknown)
    throw inputError(
      {},
      `"${EXPECTED_CALLS}" of instance ${id} names the tool ${fromData(unknown.name)}, which is not offered.`,
      'Correct it, or add the tool under "tools".',
    );
  return calls;
};

const fits = (expected: ExpectedCall, { name, arguments: given, error }: ToolCall): boolean =>
  error === undefined &&
  name === expected.name &&
  Object.entries(expected.arguments ?? {}).every(
    ([key, value]) => isObject(given) && isDeepStrictEqual(given[key], value),
  );

/**
 * The most pairs of an expected call and a call that fits it, with no call in two pairs. Taking the first that fits is
 * not enough: a loose expectation could use up the only call that a strict one fits.
 */
export const countMatches = (expected: readonly ExpectedCall[], made: readonly ToolCall[]): number => {
  const partners = new Map<number, ExpectedCall>();
  const pair = (wanted: ExpectedCall, tried: Set<number>): boolean =>
    made.some((call, index) => {
      if (tried.has(index) || !fits(wanted, call)) return false;
      tried.add(index);
      const earlier = partners.get(index);
      if (earlier && !pair(earlier, tried)) return false;
      partners.set(index, wanted);
      return true;
    });
  return expected.filter((wanted) => pair(wanted, new Set())).length;
};
