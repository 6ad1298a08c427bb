// The current view, which is kept in the URL's fragment so that links and the Back button work on a page opened from
// disk.
import { partOf } from "./overview.ts";

type InstancesKey = "beside" | "metric" | "show" | "order" | "page" | "instance";
/** Each grid has its own key for its sort order. */
export type SortKey = `sort-${string}`;
type Key = "view" | "table" | "model" | "result" | InstancesKey | SortKey;
export type Route = { readonly [Name in Key]?: string | undefined };

export const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const hrefOf = (route: Route): string =>
  `#${new URLSearchParams(Object.entries(route).flatMap(([key, value]) => (value ? [[key, value]] : [])))}`;

export const resultHref = (manifest: string, more: Route = {}): string => hrefOf({ result: partOf(manifest), ...more });

/** Changes the URL without drawing the page again or adding to the history. */
export const updateRoute = (changes: Route): void =>
  history.replaceState(history.state, "", hrefOf({ ...currentRoute(), ...changes }));
