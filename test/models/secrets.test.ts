import { expect, test } from "vitest";
import { isSecretName, isVariableName, withoutSecret } from "../../models/secrets.ts";

const KEY = "k3y/Ab+9=Zq~0123456789?>";
const everyCharacter = [...KEY].map((each) => `\\u${each.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`);

test.each([
  KEY,
  KEY.replace("/", "\\/").replace("=", "\\u003d").replace(">", "\\u003e"),
  KEY.replace("/", "\\\\\\/"),
  everyCharacter.join(""),
  encodeURIComponent(KEY),
  encodeURIComponent(encodeURIComponent(KEY)),
  KEY.replace("+", "&#43;").replace("/", "&#x2F;"),
])("a key echoed as %s is removed", (echo) => {
  expect(withoutSecret(`{"error":"bad ${echo}."}`, KEY)).toBe('{"error":"bad [secret]."}');
});

test.each(["", "u:", "Bearer "])("a key in base64 after %j is removed", (before) => {
  for (const encoding of ["base64", "base64url"] as const)
    expect(withoutSecret(Buffer.from(before + KEY).toString(encoding), KEY)).toMatch(/^.{0,10}\[secret\].{0,3}$/);
});

test("a secret's name is told from a sampling parameter's", () => {
  const secret = ["token", "key", "hf_token", "authToken", "x-api-key", "credentials", "subscription_key"];
  const plain = ["eos_token", "stop_token", "max_tokens", "prompt_cache_key", "user", "author", "keyword"];
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret);
});

test("a variable's name is told from a key", () => {
  const names = ["OPENAI_API_KEY", "hf_token", "LLAMA3_70B_KEY", "myAzureKey2", "AZUREOPENAIKEYEASTUS2"];
  const keys = ["sk-abc", `hf_${"aB".repeat(17)}`, "a1b2c3d4".repeat(4), `AIza${"Sy0".repeat(11)}`];
  expect([...names, ...keys].filter(isVariableName)).toEqual(names);
});
