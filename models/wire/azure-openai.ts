// Azure OpenAI: chat completions on a deployment. With no API version it uses Azure's v1 route, which needs none.
import type { Protocol } from "../protocol.ts";
import { chatFieldsOf, OPENAI_MEDIA, openaiChat } from "./openai-chat.ts";
import { bodyOf, urlSegment } from "./writing.ts";

export const API_VERSION = "api-version";

export const azureOpenai: Protocol = {
  ...openaiChat,
  description: "Chat completions on Azure. `model` is the deployment. Without `api_version` it uses the v1 route",
  batchApi: undefined,
  strictReasoning: true,
  route: ({ model, [API_VERSION]: version }) =>
    version === undefined
      ? "/openai/v1/chat/completions"
      : `/openai/deployments/${urlSegment(model)}/chat/completions?${API_VERSION}=${urlSegment(version)}`,
  overlap: /\/openai(\/v1)?$/,
  body: (parameters, question) => bodyOf(parameters, chatFieldsOf(question), { inRoute: [API_VERSION] }),
  takes: OPENAI_MEDIA,
  keyHeader: "api-key",
};
