// Words a failed call for the user: what went wrong, what Titer does next, and how to fix it.
import type { CallFailed } from "../base/http/failure.ts";
import { shortened } from "../base/wording.ts";
import type { Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";

/** How OpenAI says that a model has no chat completions. */
const ONLY_ON_RESPONSES = /v1\/responses|responses api|not a chat model/i;

const HOW_TO_CLASS =
  'If the server always refuses this prompt, have it scored as an empty reply: add "refusals: { filtered: [words from the error] }" to the model in titer.yaml, with "too_long" for "filtered" if the prompt is too long.';

/** Whether the error may be about one prompt. Some gateways answer 403 or 451 for a prompt that they block. */
const mayBeRefusal = ({ kind, status, reason }: CallFailed): boolean =>
  status !== undefined && reason === undefined && (kind === "fatal" ? [403, 451].includes(status) : status !== 429);

const adviceOn = ({ status, reason, detail = "" }: CallFailed, { api, connection, provider }: Model): string => {
  if (api === "openai-chat" && (ONLY_ON_RESPONSES.test(detail) || (status === 404 && provider === "openai")))
    return 'Check the model\'s name. If only the Responses API serves it, set "api: openai-responses" for it in titer.yaml';
  const variable = connection?.storedKey?.source ?? connection?.keyVariable;
  if (status === 402 || reason === "quota")
    return `Check the credit and quota of the account${variable ? ` behind ${variable}` : ""}`;
  if (status === 401 || status === 403 || reason === "invalid-key") {
    if (variable) return `Check the key in ${variable}`;
    if (connection?.keyCommand) return "Check the account that api_key_command signs in to";
    return PROTOCOLS[api].signsWithAws
      ? "Check AWS_ACCESS_KEY_ID and its access to the model"
      : "Give the model an api_key_env in titer.yaml";
  }
  if (status === 429) return 'Set the model\'s "limits" in titer.yaml, or wait';
  if (status === undefined || status >= 500) return "Check the server";
  return status >= 300 && status < 400
    ? "Redirects are not followed, so put the final URL in base_url"
    : "Check the model's settings in titer.yaml";
};

export const failureNote = (failure: CallFailed, model: Model, isPrivate: boolean): string => {
  const words = (failure.detail ?? "").replace(/\s+/g, " ").trim();
  const withheld = " (its text is withheld, as the benchmark is private)";
  const detail = words === "" ? "" : isPrivate ? withheld : ` (${shortened(words, 200)})`;
  const effect = failure.kind === "fatal" ? "No more calls go to it" : "The calls that failed are left out";
  const note = `${model.name}: ${failure.summary}${detail}. ${effect}. ${failure.advice ?? adviceOn(failure, model)}, then run again: only what is missing is sent.`;
  return mayBeRefusal(failure) && failure.advice === undefined ? `${note} ${HOW_TO_CLASS}` : note;
};
