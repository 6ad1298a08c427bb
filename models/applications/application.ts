// A user's own code in the place of a model: a JavaScript function, or a program in any language. Both run in a child
// process and speak the same lines of JSON, so neither can crash Titer, block it or write into its output.
import { SHOW_TEXT } from "../../base/withheld.ts";
import type { Limits, Model } from "../model.ts";

export const FIX_APPLICATION = `Fix it (${SHOW_TEXT}=1 shows all that it prints)`;

/** How an application is started. */
export type Launch =
  /** The program, with its arguments. */
  | { readonly command: readonly [string, ...string[]] }
  /** The function's module, compiled from the same bytes that its identity covers. */
  | { readonly code: string };

/** An application as its entry declares it. Its files are read only when a command uses it. */
export interface DeclaredApplication {
  readonly entry: { readonly module: string } | { readonly command: readonly [string, ...string[]] };
  readonly dependsOn: readonly string[];
  readonly limits: Limits | undefined;
}

/** An application whose files have been read. */
export interface Application {
  readonly launch: Launch;
  /** The folder that it runs in. */
  readonly folder: string;
  readonly limits: Limits | undefined;
  /** Whether a file that it reads from disk has changed since its identity was taken. */
  readonly hasChanged: () => boolean;
}

/** The database of a tool that takes SQL. `now` is the time that its date functions see. */
export interface ToolDatabase extends Pick<Application, "hasChanged"> {
  readonly path: string;
  readonly now: string;
}

/**
 * The columns of the row that a model is given beside the prompt. `sees` is kept among the request's parameters, so
 * that keys and manifests cover it.
 */
export const columnsSeenBy = ({ api, endpoint, extraBody: { sees } }: Model): readonly string[] => {
  if ("column" in endpoint) return [endpoint.column];
  return ["function", "command", "tool"].includes(api) && Array.isArray(sees) ? sees.map(String) : [];
};
