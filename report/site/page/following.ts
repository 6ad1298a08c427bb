// Keeps a page from `titer serve` up to date. It asks for the site's version, and reloads when that has changed.
import { type Live, VERSION_PATH } from "../data.ts";
import { type Content, h, setContent } from "./dom.ts";
import { read } from "./loading.ts";
import { resultNamed } from "./overview.ts";
import { currentRoute, updateRoute } from "./route.ts";

const POLL_MS = 2000;

/** Says why the page may be out of date. It is empty otherwise. */
export const followingNotice: HTMLElement = h("div", { "aria-live": "polite" });

const notify = (content: Content): void => setContent(followingNotice, content && h("p", { class: "notice" }, content));

/** A result gets a new id when it is run again, so the address names its run in its place. */
const reload = (): void => {
  const { result, beside } = currentRoute();
  updateRoute({ result: resultNamed(result)?.cell.run ?? result, beside: resultNamed(beside)?.cell.run ?? beside });
  location.reload();
};

export const followProject = ({ version }: Live): void => {
  const check = async (): Promise<void> => {
    const latest = await read(VERSION_PATH).catch(() => undefined);
    // A reload would lose the search, which is not in the address.
    const isSearching = Boolean(document.querySelector<HTMLInputElement>("#search")?.value);
    if (latest === undefined) notify('"titer serve" is not answering, so this page may be out of date.');
    else if (latest === version) notify(null);
    else if (isSearching) notify("The project has changed. This page will be updated once you clear the search.");
    else reload();
  };
  const poll = async (): Promise<void> => {
    if (!document.hidden) await check();
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
};
