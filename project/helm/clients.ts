// Translates each of HELM's client classes, with its arguments, into the model entry that reaches the same model.
import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Environment } from "../../base/http/client.ts";
import type { ModelEntry } from "../project-file.ts";
import { impliedBy } from "../providers.ts";

interface ClientContext {
  /** The deployment's `model_name`. */
  readonly model: string;
  /** The part of `model` after the slash. */
  readonly engine: string;
  /**
   * Reads one of the deployment's `args`, or the credential that HELM would use in its place. A deployment is refused
   * if it has an argument that its client never reads, since ignoring that might change the replies.
   */
  readonly text: (name: string) => string | undefined;
  /** The same as `text`, for an argument that may not be a string. */
  readonly value: (name: string) => unknown;
  readonly cwd: string;
  readonly env: Environment;
}

type Client = (context: ClientContext) => ModelEntry;

const AZURE_VERSION = "2024-07-01-preview";
const GATEWAY_KEY = "Ocp-Apim-Subscription-Key";
const GOOGLE_TOKEN = ["gcloud", "auth", "application-default", "print-access-token"] as const;

const provider = (prefix: string, env: Environment): ModelEntry => impliedBy(`${prefix}/any`, env)?.entry ?? {};

const headersOf = ({ text, value }: ClientContext): ModelEntry => {
  const organization = text("org_id");
  const headers = { ...(organization && { "openai-organization": organization }), ...Object(value("default_headers")) };
  return { headers };
};

/** OPENAI_API_KEY is used only with the URL that `openai/…` would use, so that no other server receives it. */
const openai =
  (api: "openai-chat" | "openai-completions" | "openai-responses", nameArgument = "openai_model_name"): Client =>
  (context: ClientContext): ModelEntry => {
    const { text, engine, env } = context;
    const [url, effort] = [text("base_url"), text("reasoning_effort")];
    const usual = provider("openai", env);
    return {
      ...(url === undefined || url.replace(/\/+$/, "") === usual.base_url ? usual : { base_url: url }),
      ...headersOf(context),
      api,
      model: text(nameArgument) ?? engine,
      ...(effort && {
        extra_body: api === "openai-responses" ? { reasoning: { effort } } : { reasoning_effort: effort },
      }),
    };
  };

const azure =
  (version: string, nameArgument: string): Client =>
  (context: ClientContext): ModelEntry => {
    const { text, engine, env } = context;
    const endpoint = text("endpoint") ?? env.AZURE_OPENAI_ENDPOINT;
    const url = text("base_url")?.replace("{endpoint}", endpoint ?? "") ?? endpoint ?? "";
    const [, host = url, deployment] = /^(.*)\/openai\/deployments\/([^/]+)\/?$/.exec(url) ?? [];
    const named = text(nameArgument) ?? engine;
    return {
      ...headersOf(context),
      api: "azure-openai",
      base_url: host,
      model: deployment ?? named,
      api_version: text("api_version") ?? version,
      api_key_env: "AZURE_OPENAI_API_KEY",
    };
  };

const compatible =
  (base_url: string, api_key_env: string, nameArgument = "openai_model_name"): Client =>
  ({ text, engine }: ClientContext): ModelEntry => ({
    api: "openai-chat",
    base_url,
    api_key_env,
    model: text(nameArgument) ?? engine,
  });

const together =
  (api: "openai-chat" | "openai-completions"): Client =>
  ({ text, value, model, env }: ClientContext): ModelEntry => {
    // These are read only so that they are accepted. Titer asks for no log-probabilities here, and always separates
    // reasoning from the answer.
    ["disable_logprobs", "parse_thinking"].forEach(value);
    return { ...provider("together", env), api, model: text("together_model") ?? model };
  };

const anthropic: Client = ({ text, value, engine, env }) => {
  value("stream");
  const budget = value("thinking_budget_tokens");
  return {
    ...provider("anthropic", env),
    model: text("anthropic_model_name") ?? engine,
    ...(typeof budget === "number" && {
      reasoning: { tokens: budget, strict: true },
      extra_body: { thinking: { type: "enabled", budget_tokens: budget } },
    }),
  };
};

const google =
  (nameArgument: string, alwaysVertex: boolean): Client =>
  ({ text, value, engine, env }: ClientContext): ModelEntry => {
    const [project, location, thinking] = [text("project_id"), text("location"), value("thinking_config")];
    const host = location === "global" ? "aiplatform" : `${location}-aiplatform`;
    const vertex = alwaysVertex || (value("genai_use_vertexai") ?? Boolean(project && location));
    const url = project && location && `https://${host}.googleapis.com/v1/projects/${project}/locations/${location}`;
    return {
      ...(vertex ? { api: "vertex", base_url: url ?? "", api_key_command: GOOGLE_TOKEN } : provider("google", env)),
      model: text(nameArgument) ?? engine,
      ...(thinking !== undefined && { extra_body: { generationConfig: { thinkingConfig: thinking } } }),
    };
  };

const huggingFace: Client = ({ text, value, model, cwd }) => {
  ["device", "device_map", "torch_dtype", "trust_remote_code"].forEach(value);
  const [name, revision] = [text("pretrained_model_name_or_path") ?? model, text("revision")];
  return isAbsolute(name) || existsSync(resolve(cwd, name, "config.json"))
    ? { api: "huggingface", path: resolve(cwd, name) }
    : { api: "huggingface", model: name, ...(revision && { revision }) };
};

const openRouter: Client = ({ text, model, env }) => ({
  ...provider("openrouter", env),
  model: text("model_name") ?? model,
});

const azureGateway: Client = (context) => ({
  ...azure(AZURE_VERSION, "openai_model_name")(context),
  api_key_header: GATEWAY_KEY,
});

const openaiGateway: Client = ({ text, engine }) => ({
  api: "openai-chat",
  base_url: text("base_url")?.replace("{endpoint}", text("endpoint") ?? "") ?? "",
  model: text("openai_model_name") ?? engine,
  api_key_header: GATEWAY_KEY,
});

export const CLIENTS: ReadonlyMap<string, Client> = new Map<string, Client>([
  ["OpenAIClient", openai("openai-chat")],
  ["OpenAILegacyCompletionsClient", openai("openai-completions")],
  ["OpenAIResponseClient", openai("openai-responses")],
  ["VLLMChatClient", openai("openai-chat", "vllm_model_name")],
  ["VLLMClient", openai("openai-completions", "vllm_model_name")],
  ["AzureOpenAIClient", azure(AZURE_VERSION, "azure_openai_deployment_name")],
  ["AnthropicMessagesClient", anthropic],
  ["GoogleGenAIClient", google("genai_model", false)],
  ["VertexAIChatClient", google("vertexai_model", true)],
  ["TogetherChatClient", together("openai-chat")],
  ["TogetherCompletionClient", together("openai-completions")],
  ["OpenRouterClient", openRouter],
  ["GrokChatClient", compatible("https://api.x.ai/v1", "XAI_API_KEY")],
  ["MistralAIClient", compatible("https://api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral_model")],
  ["HuggingFaceClient", huggingFace],
  ["StanfordHealthCareSHCOpenAIClient", azure("2024-08-01-preview", "openai_model_name")],
  ["StanfordHealthCareAzureOpenAIClient", azureGateway],
  ["StanfordHealthCareOpenAIClient", openaiGateway],
]);
