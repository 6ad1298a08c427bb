// Fills environment variables into a model's `revision`, such as "${GIT_SHA}". Taken literally, that would give every
// build of a model one identity, so a new build would be scored on an old build's replies.
import type { Environment } from "../base/http/client.ts";

/** `${NAME}`, `$NAME`, and what a shell or a CI service would fill in, like `$(command)`. `$$` makes any of them text. */
const PLACEHOLDER = /\$(\$?)(\{[^}]*\}+|\([^)]*\)|[A-Z_][A-Z\d_]*\b)/g;

interface Filled {
  readonly revision: string;
  /** The placeholders that have no value. They stay in `revision` as they were written. */
  readonly unfilled: readonly string[];
}

export const fillRevision = (written: string, env: Environment): Filled => {
  const unfilled: string[] = [];
  const revision = written.replace(PLACEHOLDER, (placeholder, isText: string, rest: string) => {
    if (isText) return `$${rest}`;
    const name = rest.replace(/^\{(.*)\}$/, "$1");
    const value = Object.hasOwn(env, name) ? env[name]?.trim() : undefined;
    if (!value) unfilled.push(placeholder);
    return value || placeholder;
  });
  return { revision, unfilled };
};

/** How to write a revision in titer.yaml so that nothing is filled into it. */
export const literalRevision = (revision: string): string =>
  revision.replace(PLACEHOLDER, (placeholder) => `$${placeholder}`);
