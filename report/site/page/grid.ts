// An HTML table that the reader can sort by clicking on a column's heading.
import { NONE } from "../../display.ts";
import { button, type Content, h, setContent } from "./dom.ts";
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

/** Each table's sort order, by its name, so that it is kept when the reader leaves and comes back. */
const sortings = new Map<string, Sorting>();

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

export const grid = <Row>(
  name: string,
  columns: readonly GridColumn<Row>[],
  rows: readonly Row[],
  classOf: (row: Row) => string | undefined = () => undefined,
): HTMLElement => {
  const table = h("table", { "aria-label": name });
  const classAt = (index: number): string =>
    `${columns[index]?.kind ?? "number"}${startsGroup(columns, index) ? " first" : ""}`;

  const headingCell = (
    { title, detail, key, kind, ascending = kind !== undefined }: GridColumn<Row>,
    column: number,
  ): Content => {
    const sorting = sortings.get(name);
    const isSorted = sorting?.column === column;
    const sort = (): void => {
      sortings.set(name, { column, ascending: isSorted ? !sorting.ascending : ascending });
      draw();
    };
    return h(
      "th",
      {
        scope: "col",
        class: classAt(column),
        "aria-sort": isSorted && (sorting.ascending ? "ascending" : "descending"),
      },
      key
        ? button({ id: encodeURIComponent(`${name} ${column}`), class: title.length > 40 && "long" }, sort, title)
        : title,
      detail && h("small", {}, detail),
    );
  };
  const bodyRow = (row: Row): Content =>
    h(
      "tr",
      { class: classOf(row) },
      columns.map(({ kind, show }, index) =>
        h(
          kind === "name" ? "th" : "td",
          { class: classAt(index), scope: kind === "name" && "row" },
          kind ? h("div", {}, show(row)) : show(row),
        ),
      ),
    );
  const draw = (): void => {
    const sorting = sortings.get(name);
    const key = sorting && columns[sorting.column]?.key;
    const sorted = key ? rows.toSorted((a, b) => compareKeys(key(a), key(b), sorting.ascending)) : rows;
    setContent(
      table,
      h("thead", {}, groupRow(columns), h("tr", {}, columns.map(headingCell))),
      h("tbody", {}, sorted.map(bodyRow)),
    );
  };
  draw();
  return scroller(`${name}, which may scroll`, table, "framed");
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
