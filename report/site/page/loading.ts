// Loads the site's data files on demand, and caches the most recently used ones.
import { type Chunked, DATA_FILE, dataPath, VERSION_PATH } from "../data.ts";

interface ScriptPolicy {
  readonly createScriptURL: (path: string) => string;
}
declare const trustedTypes: { createPolicy: (name: string, rules: ScriptPolicy) => ScriptPolicy } | undefined;

const OWN_FILES: ScriptPolicy = {
  createScriptURL: (path: string): string => {
    if (path !== VERSION_PATH && !DATA_FILE.test(path.slice(path.indexOf("/") + 1)))
      throw new Error(`${path} is no part of a report.`);
    return path;
  },
};
const policy = typeof trustedTypes === "undefined" ? OWN_FILES : trustedTypes.createPolicy("titer-data", OWN_FILES);

/** Reads a file again each time. */
export const read = (path: string): Promise<unknown> =>
  new Promise((resolve, reject) => {
    const script: HTMLScriptElement & { titerData?: unknown } = document.createElement("script");
    const settle = (): void => {
      script.remove();
      if (script.titerData !== undefined) resolve(script.titerData);
      else reject(new Error(`${path} could not be read. Keep the report's folder whole, or its server running.`));
    };
    script.addEventListener("load", settle);
    script.addEventListener("error", settle);
    script.src = policy.createScriptURL(path);
    document.head.append(script);
  });

const MAX_CACHED = 24;
const cache = new Map<string, Promise<unknown>>();

export const load = <A>(part: string, chunk?: number | "values"): Promise<A> => {
  const path = dataPath(part, chunk);
  const data = cache.get(path) ?? read(path);
  cache.delete(path);
  cache.set(path, data);
  data.catch(() => cache.delete(path));
  for (const oldest of [...cache.keys()].slice(0, -MAX_CACHED)) cache.delete(oldest);
  return data as Promise<A>;
};

/** Reads a part's records by position. The last chunk is kept, because reads tend to be in order. */
export const recordsOf = <A>(part: string, { starts }: Chunked): ((position: number) => Promise<A | undefined>) => {
  let last: { from: number; to: number; records: Promise<A[]> } | undefined;
  return async (position) => {
    if (last === undefined || position < last.from || position >= last.to) {
      const chunk = starts.findLastIndex((start) => start <= position);
      last = { from: starts[chunk] ?? 0, to: starts[chunk + 1] ?? Infinity, records: load(part, chunk) };
    }
    const { from, records } = last;
    try {
      return (await records)[position - from];
    } catch (cause) {
      last = undefined;
      throw cause;
    }
  };
};
