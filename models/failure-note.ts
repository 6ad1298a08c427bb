// Words a failed call for the user: what went wrong, what Titer does next, and how to fix it.
import type { CallFailed } from "../base/http/failure.ts";
import { shortened } from "../base/wording.ts";
import type { Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";

const adviceOn = ({ status, reason }: CallFailed, { api, connection }: Model): string => {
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
  return `${model.name}: ${failure.summary}${detail}. ${effect}. ${failure.advice ?? adviceOn(failure, model)}, then run again: only what is missing is sent.`;
};
