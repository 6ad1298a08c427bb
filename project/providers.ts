// Models that need no entry in the project file. Their names are a provider's name, a slash, and the provider's name
// for the model, like openai/gpt-4o.
import type { Environment } from "../base/http/client.ts";
import type { ModelEntry } from "./project-file.ts";

interface Provider {
  readonly api: NonNullable<ModelEntry["api"]>;
  readonly baseUrl: string;
  /** The variables that the provider's own SDK reads. The first key that is set is used. If none is, the last is asked for. */
  readonly urlVariable?: string;
  readonly keyVariables: readonly [string, ...string[]];
}

const PROVIDERS = new Map<string, Provider>([
  [
    "openai",
    {
      api: "openai-chat",
      baseUrl: "https://api.openai.com/v1",
      urlVariable: "OPENAI_BASE_URL",
      keyVariables: ["OPENAI_API_KEY"],
    },
  ],
  [
    "anthropic",
    {
      api: "anthropic-messages",
      baseUrl: "https://api.anthropic.com",
      urlVariable: "ANTHROPIC_BASE_URL",
      keyVariables: ["ANTHROPIC_API_KEY"],
    },
  ],
  [
    "google",
    {
      api: "gemini",
      baseUrl: "https://generativelanguage.googleapis.com",
      urlVariable: "GOOGLE_GEMINI_BASE_URL",
      keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    },
  ],
  ["together", { api: "openai-chat", baseUrl: "https://api.together.xyz/v1", keyVariables: ["TOGETHER_API_KEY"] }],
  ["openrouter", { api: "openai-chat", baseUrl: "https://openrouter.ai/api/v1", keyVariables: ["OPENROUTER_API_KEY"] }],
]);

export const PREFIXES: readonly string[] = [...PROVIDERS.keys(), "huggingface"];

/** HELM calls GPT-2 openai/gpt2, but OpenAI doesn't serve it, so its weights come from Hugging Face. */
const GPT2: ModelEntry = {
  api: "huggingface",
  model: "openai-community/gpt2",
  revision: "607a30d783dfa663caf39e06633721c8d4cfcd7e",
  weights: "sha256:89755ada5e9ae212501b0a803c16c6312d1b0bacea8715d540f7598d42832a00",
};

interface Implied {
  readonly entry: ModelEntry;
  readonly provider?: string;
  /** The variable that gave the base URL, if one did. */
  readonly urlFrom?: string | undefined;
}

/** The entry that a model's name implies, if it starts with a provider's name. */
export const impliedBy = (name: string, env: Environment): Implied | undefined => {
  if (name === "openai/gpt2") return { entry: GPT2 };
  const [, prefix = ""] = /^([^/]+)\/./.exec(name) ?? [];
  if (prefix === "huggingface") return { entry: { api: "huggingface" } };
  const found = PROVIDERS.get(prefix);
  if (found === undefined) return undefined;
  const { api, baseUrl, urlVariable, keyVariables } = found;
  const given = env[urlVariable ?? ""]?.trim();
  const entry = {
    api,
    base_url: given || baseUrl,
    api_key_env: keyVariables.find((variable) => env[variable]?.trim()) ?? keyVariables.at(-1) ?? keyVariables[0],
  };
  return { entry, provider: prefix, urlFrom: given ? urlVariable : undefined };
};

/** The provider that has this base URL, if there is one. */
export const providerAt = (baseUrl: string): string | undefined =>
  [...PROVIDERS].find(([, provider]) => provider.baseUrl === baseUrl)?.[0];
