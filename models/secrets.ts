// Recognises secrets: a key that the user wrote where it would be shown or stored, and a key that a server echoes.
import { getOrCreate } from "../base/collections.ts";
import type { Environment } from "../base/http/client.ts";

/** A shorter value may be an ordinary word, such as the placeholder "EMPTY". */
const SHORTEST_KEY = 12;

const SECRET_WORDS = /api_?key|secret|passw(or)?d|passphrase|authori[sz]ation|credential|access_?token/;
const SECRET_ENDING = /(^|_)(token|key|auth|bearer|jwt|cookie)$/;
/** Names that end like a secret's, and are parameters of sampling, caching or routing. */
const NOT_SECRET =
  /(^|_)(([beu]os|eo[dmt]|pad|unk|sep|cls|mask|stop|start|end|special|image|think|thinking|first|last|per)_token|(cache|idempotency|routing|session|partition|sort|input|output|content|text)_key)$/;

export const isSecretName = (name: string): boolean => {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toLowerCase();
  return SECRET_WORDS.test(words) || (SECRET_ENDING.test(words) && !NOT_SECRET.test(words));
};

/** The prefixes of the keys of OpenAI, Anthropic, Hugging Face, Groq, xAI, Google, AWS and others, and of a JWT. */
const KEY_PREFIX = /\b(sk-|hf_|gsk_|xai-|pplx-|nvapi-|tgp_v1_|AIza|AKIA|ASIA|ABSK|eyJ)(?=[\w-]*[\dA-Z])[\w-]{16}/;

/** Whether the text holds a well-known kind of key, or the value of a variable whose name marks it as a secret. */
export const holdsKey = (text: string, env: Environment): boolean =>
  KEY_PREFIX.test(text) ||
  Object.entries(env).some(
    ([name, value = ""]) => value.trim().length >= SHORTEST_KEY && isSecretName(name) && text.includes(value.trim()),
  );

/** Whether the text can be a variable's name. Many keys have only letters and digits too, but in a long random run. */
export const isVariableName = (text: string): boolean =>
  /^[A-Za-z_]\w*$/.test(text) &&
  !KEY_PREFIX.test(text) &&
  !text.split("_").some((word) => word.length >= 16 && /\d\D+\d|([a-z]+[A-Z]){6}/.test(word));

/** Matches a character as it is, or escaped for JSON, a URL or HTML. JSON and URLs may be escaped twice. */
const spellingsOf = (character: string): string => {
  const code = character.charCodeAt(0);
  const digits = code.toString(16).padStart(4, "0");
  const eitherCase = (hex: string): string => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const byte = eitherCase(digits.slice(2));
  const plain = `${'/"\\'.includes(character) ? "\\\\{0,3}" : ""}\\u${digits}`;
  return `(?:${plain}|\\\\{1,2}u${eitherCase(digits)}|%(?:25)?${byte}|&#x${byte};|&#${code};)`;
};

/**
 * Base64 writes three bytes at a time, so a secret within a longer text has one of three forms. The characters at each
 * end of a form also depend on the bytes beside the secret, so they are left out.
 */
const base64Forms = (secret: string): string[] =>
  [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + secret);
    const [start, end] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString("base64").slice(start, end), bytes.toString("base64url").slice(start, end)];
  });

const patternFor = (secret: string): RegExp => {
  const forms = new Set([secret, ...(secret.length >= SHORTEST_KEY ? base64Forms(secret) : [])]);
  return new RegExp([...forms].map((form) => form.split("").map(spellingsOf).join("")).join("|"), "g");
};

const patterns = new Map<string, RegExp>();

/** Replaces the secret wherever the text holds it: as it is, escaped, or in base64. */
export const withoutSecret = (text: string, secret: string): string =>
  text.replace(
    getOrCreate(patterns, secret, () => patternFor(secret)),
    "[secret]",
  );
