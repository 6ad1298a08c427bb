// An HTML table that the reader can sort by clicking on a column's heading. The order is kept in the address.
import { NONE } from "../../display.ts";
import { button, type Content, h, setContent } from "./dom.ts";
import { blocksOnPaper, onPrinting } from "./printing.ts";
import { currentRoute, type SortKey, updateRoute } from "./route.ts";
import { scroller } from "./widgets.ts";

type Key = number | string | null | undefined;

export interface GridColumn<Row> {
  readonly title: string;
  readonly detail?: Content;
  /** Adjacent columns with the same group share a heading above their own. */
  readonly group?: string | undefined;
  /**
   * A "name" column is the row's header, and stays in view while scrolling. Without a kind, the column holds numbers.
   */
  readonly kind?: "name" | "text";
  readonly show: (row: Row) => Content;
  /** The sort key. A column without one cannot be sorted. Rows with no key come last in both directions. */
  readonly key?: (row: Row) => Key;
  /** Whether the first click sorts in ascending order. By default, numbers descend and texts ascend. */
  readonly ascending?: boolean;
}

interface Sorting {
  readonly column: number;
  readonly ascending: boolean;
}

const slugOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");

/** The address names a column by its title, which stays the same when others are added. Equal titles are numbered. */
const namesOf = (columns: readonly { readonly title: string }[]): string[] =>
  columns
    .map(({ title }) => slugOf(title))
    .map((slug, index, slugs) => {
      const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
      return earlier === 0 ? slug : `${slug}_${earlier + 1}`;
    });

const compareKeys = (a: Key, b: Key, ascending: boolean): number => {
  if (a === null || a === undefined || b === null || b === undefined)
    return Number(a === null || a === undefined) - Number(b === null || b === undefined);
  const order =
    typeof a === "number" && typeof b === "number" ? a - b : `${a}`.localeCompare(`${b}`, "en", { numeric: true });
  return ascending ? order : -order;
};

const startsGroup = <Row>(columns: readonly GridColumn<Row>[], index: number): boolean =>
  columns[index]?.group !== columns[index - 1]?.group;

const groupRow = <Row>(columns: readonly GridColumn<Row>[]): Content =>
  columns.some(({ group }) => group) &&
  h(
    "tr",
    { class: "groups" },
    columns.map(({ group, kind }, index) => {
      if (!group) return h("td", { class: kind });
      if (!startsGroup(columns, index)) return null;
      const end = columns.findIndex((other, later) => later > index && other.group !== group);
      return h("th", { scope: "colgroup", class: "first", colspan: (end < 0 ? columns.length : end) - index }, group);
    }),
  );

const classAt = <Row>(columns: readonly GridColumn<Row>[], index: number): string =>
  `${columns[index]?.kind ?? "number"}${startsGroup(columns, index) ? " first" : ""}`;

const bodyCells = <Row>(columns: readonly GridColumn<Row>[], row: Row): Content =>
  columns.map(({ kind, show }, index) =>
    h(
      kind === "name" ? "th" : "td",
      { class: classAt(columns, index), scope: kind === "name" && "row" },
      kind ? h("div", {}, show(row)) : show(row),
    ),
  );

export const grid = <Row>(
  name: string,
  columns: readonly GridColumn<Row>[],
  rows: readonly Row[],
  classOf: (row: Row) => string | undefined = () => undefined,
): HTMLElement => {
  const sortKey: SortKey = `sort-${slugOf(name)}`;
  const names = namesOf(columns);
  const currentSorting = (): Sorting => {
    const [column = "", direction] = currentRoute()[sortKey]?.split(".") ?? [];
    return { column: direction ? names.indexOf(column) : -1, ascending: direction === "asc" };
  };

  const headingCell = (column: GridColumn<Row>, classes: string): Content => {
    const { title, detail, key, kind, ascending = kind !== undefined } = column;
    const [index, sorting] = [columns.indexOf(column), currentSorting()];
    const isSorted = sorting.column === index;
    const sort = (): void => {
      updateRoute({ [sortKey]: `${names[index]}.${(isSorted ? !sorting.ascending : ascending) ? "asc" : "desc"}` });
      setContent(frame, tableOf(columns));
    };
    return h(
      "th",
      { scope: "col", class: classes, "aria-sort": isSorted && (sorting.ascending ? "ascending" : "descending") },
      key
        ? button({ id: encodeURIComponent(`${name} ${index}`), class: title.length > 40 && "long" }, sort, title)
        : title,
      detail && h("small", {}, detail),
    );
  };
  const tableOf = (shown: readonly GridColumn<Row>[]): HTMLTableElement => {
    const { column, ascending } = currentSorting();
    const key = columns[column]?.key;
    const sorted = key ? rows.toSorted((a, b) => compareKeys(key(a), key(b), ascending)) : rows;
    const headings = shown.map((each, index) => headingCell(each, classAt(shown, index)));
    return h(
      "table",
      { "aria-label": name },
      h("thead", {}, groupRow(shown), h("tr", {}, headings)),
      h(
        "tbody",
        {},
        sorted.map((row) => h("tr", { class: classOf(row) }, bodyCells(shown, row))),
      ),
    );
  };

  const frame = scroller(`${name}, which may scroll`, tableOf(columns), "framed");
  onPrinting(frame, (isPrinting) => {
    const whole = tableOf(columns);
    setContent(frame, whole);
    if (isPrinting) setContent(frame, blocksOnPaper(whole, columns).map(tableOf));
  });
  return frame;
};

export const textColumn = <Row>(
  title: string,
  text: (row: Row) => string | undefined,
  kind: "name" | "text" = "text",
): GridColumn<Row> => ({
  title,
  kind,
  key: text,
  show: (row: Row): Content => text(row) || NONE,
});

export const numberColumn = <Row>(
  title: string,
  number: (row: Row) => number | null | undefined,
  format: (value: number) => string,
): GridColumn<Row> => ({
  title,
  key: number,
  show: (row: Row): Content => {
    const value = number(row);
    return typeof value === "number" ? format(value) : NONE;
  },
});
