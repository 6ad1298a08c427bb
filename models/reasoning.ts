// Recognises reasoning models by their names, since they need other parameters than the rest.
import type { Api, Reasoning } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";

const DEFAULT_TOKENS = 8192;

// Adding a name that users already run would change their requests, and bill them again.
const STRICT_NAMES = /(^|[/.])(o\d|gpt-[5-9])|claude-[a-z]+-(4[-.][7-9]|[5-9])(?!\d)/i;
const LENIENT_NAMES = /gemini-(2\.5|[3-9]|[a-z-]+-latest)|deepseek[-.](r1|reasoner)|qwq|gpt-oss/i;

export const reasoningFor = (
  api: Api,
  wireName: string,
  declared?: boolean | { readonly tokens?: number | undefined; readonly strict?: boolean | undefined },
): Reasoning | undefined => {
  const [strictName, lenientName] = [STRICT_NAMES.test(wireName), LENIENT_NAMES.test(wireName)];
  if (!(declared ?? (strictName || lenientName))) return undefined;
  const { tokens = DEFAULT_TOKENS, strict = strictName || (!lenientName && PROTOCOLS[api].strictReasoning === true) } =
    typeof declared === "object" ? declared : {};
  return { tokens, strict };
};
