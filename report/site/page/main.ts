// The page's entry point. It draws the header and the tabs, and shows the view that the URL names.
import { counted } from "../../../base/wording.ts";
import { displayNamesNote, shortDigest } from "../../display.ts";
import type { Table } from "../../leaderboard/leaderboard.ts";
import { accuracyView } from "./accuracy.ts";
import { type Content, h, setContent } from "./dom.ts";
import { efficiencyView } from "./efficiency.ts";
import { followingNotice, followProject } from "./following.ts";
import { generalView, methodsView } from "./general.ts";
import { juriesView } from "./juries.ts";
import { board, live, resultNamed } from "./overview.ts";
import { watchPrinting } from "./printing.ts";
import { resultTitle, resultView } from "./result.ts";
import { currentRoute, hrefOf, type Route } from "./route.ts";
import { variantsView } from "./variants.ts";
import { links, picker } from "./widgets.ts";

interface Tab {
  readonly view: string;
  readonly title: string;
  readonly show: (table: Table, route: Route) => Content;
  /** Set if the tab is the same for every table. */
  readonly ignoresTable?: true;
}

const ACCURACY: Tab = { view: "", title: "Accuracy", show: accuracyView };
const TABS: readonly Tab[] = [
  ACCURACY,
  ...(board.variant_tables?.length
    ? [{ view: "prompts", title: "Prompts", show: variantsView, ignoresTable: true } as const]
    : []),
  { view: "cost", title: "Efficiency and cost", show: efficiencyView },
  ...(board.cells.some(({ jury }) => jury) ? [{ view: "juries", title: "Jury health", show: juriesView }] : []),
  { view: "general", title: "General information", show: generalView },
  { view: "methods", title: "Methods", show: methodsView },
];

const MAX_PILLS = 9;

const tableChoice = (view: string, chosen: Table): Content => {
  const { tables } = board;
  if (tables.length <= MAX_PILLS) {
    const choices = tables.map(({ id, title }) => ({
      title,
      href: hrefOf({ view, table: id }),
      isCurrent: id === chosen.id,
    }));
    return tables.length > 1 && links("pills", "Table", choices);
  }
  const options = tables.map(({ id, title }) => [id, title] as const);
  const choose = (table: string): void => location.assign(hrefOf({ view, table }));
  return h("div", { class: "controls" }, picker({ id: "table", label: "Table" }, options, chosen.id, choose));
};

const masthead = (): Content => {
  const baselines = board.models.filter(({ is_baseline }) => is_baseline).length;
  const counts = [
    ...(board.models.length > baselines ? [counted(board.models.length - baselines, "model")] : []),
    ...(baselines > 0 ? [counted(baselines, "baseline")] : []),
    counted(new Set(board.columns.map(({ benchmark }) => benchmark)).size, "benchmark"),
  ];
  return h(
    "div",
    { class: "masthead" },
    h("h1", {}, h("a", { href: "#" }, `Leaderboard: ${board.suite}`)),
    board.manifest !== "" &&
      h(
        "p",
        { class: "quiet" },
        `${counts.join(" · ")} · Titer manifest `,
        h("code", { title: board.manifest }, shortDigest(board.manifest)),
      ),
  );
};

/** The table that the reader chose last. It stays selected when they change tabs. */
let tableId: string | undefined;

const draw = (): void => {
  const route = currentRoute();
  const result = resultNamed(route.result);
  if (!result) tableId = route.table;
  const table = board.tables.find(({ id }) => id === tableId) ?? board.tables[0];
  const tab = TABS.find(({ view }) => view === route.view) ?? ACCURACY;
  const tabs = TABS.map(({ view, title }) => ({
    title,
    href: hrefOf({ view, table: tableId }),
    isCurrent: !result && view === tab.view,
  }));
  document.title = `${result ? resultTitle(result) : tab.title} · ${board.suite}`;
  setContent(
    document.body,
    h("header", {}, masthead(), table && links("tabs", "Views", tabs)),
    h(
      "main",
      {},
      followingNotice,
      live?.notice && h("p", { class: "notice" }, live.notice),
      table &&
        route.result &&
        !result &&
        h("p", { class: "notice" }, "The result that this link names is not in this report."),
      result
        ? resultView(result, route)
        : table && [!tab.ignoresTable && tableChoice(tab.view, table), tab.show(table, route)],
      // The notes under the Accuracy tab say this already.
      (result || tab !== ACCURACY) && displayNamesNote(board).map((note) => h("p", { class: "key" }, note)),
    ),
  );
};

addEventListener("hashchange", () => {
  draw();
  // The control that had the focus may be gone, so the focus moves to the start of the new view.
  if (document.activeElement === document.body) document.getElementById("start")?.focus({ preventScroll: true });
  // A new view starts at the top. The browser restores the scroll position of a view that was seen before.
  if (history.state === null) scrollTo(0, 0);
  history.replaceState("seen", "");
});
history.replaceState("seen", "");
draw();
watchPrinting();
if (live) followProject(live);
