// A plug-in that is loaded: its functions, and the files that they came from.

import { type InputError, inputError, messageOf } from "../base/errors.ts";
import { fromData } from "../base/marked-text.ts";
import type { Case } from "../base/plugin-types.ts";
import type { TextFile } from "../base/text-file.ts";
import { digestOf, digestOfJson } from "../cache/digest.ts";
import { Keyed } from "../pipeline/stage.ts";
import { type Instance, type Turn, transcriptOf } from "./records.ts";

export const PLUGIN_KINDS = ["loader", "metric", "annotator", "tool"] as const;
export type PluginKind = (typeof PLUGIN_KINDS)[number];

type PluginFile = TextFile & { readonly cited: string };

export interface PluginInfo {
  readonly kind: PluginKind;
  readonly name: string;
  /** The module, then its local imports. */
  readonly files: readonly [PluginFile, ...PluginFile[]];
  /** The packages that those files import, as name@version. */
  readonly packages: readonly string[];
}

/** A plug-in in the form that a stage receives it. */
export interface PluginCode<Definition> extends PluginInfo {
  readonly definition: Definition;
}

export interface Plugin<Definition = unknown> extends PluginInfo {
  /** The part of its definition that is data, which a run is planned with. */
  readonly declared: Pick<Definition, keyof Definition & ("range" | "criteria")>;
  /** Its functions can be called only by a stage that has them in its key. */
  readonly code: Keyed<PluginCode<Definition>>;
}

export const makePlugin = <Definition>(info: PluginInfo, definition: Definition): Plugin<Definition> => {
  const { kind, name, packages, files } = info;
  const key = digestOfJson({ kind, name, packages, files: files.map(({ cited, bytes }) => [cited, digestOf(bytes)]) });
  return { ...info, declared: definition, code: new Keyed(key, { ...info, definition }) };
};

export const caseOf = (
  { id, fields, correct, options = [] }: Instance,
  reply: string,
  turns?: readonly Turn[],
): Case => ({
  id,
  fields,
  correct,
  options,
  reply,
  ...(turns && { transcript: transcriptOf(turns) }),
});

export const pluginFault = ({ kind, name, files }: PluginInfo, fault: string): InputError =>
  inputError({ file: files[0].shown }, `the ${kind} ${name} ${fault}.`, "Fix it and run again: replies are kept.");

export const pluginCrash =
  (plugin: PluginInfo, on: string) =>
  (cause: unknown): InputError =>
    pluginFault(plugin, `failed on ${on} (${fromData(messageOf(cause))})`);
