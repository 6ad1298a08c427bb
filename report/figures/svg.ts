// Represents a drawing as a plain tree, which is written here as an SVG file and which the page turns into elements. No
// charting library is used, because `verify` needs the same bytes on every machine.

export type Attributes = Readonly<Record<string, string | number | undefined>>;

export interface Shape {
  readonly tag: string;
  readonly attributes: Attributes;
  readonly children: readonly (Shape | string)[];
  /** The id of the result that this shape shows. The page turns the shape into a link to it. */
  readonly result?: string;
}

/** The page replaces each colour with the CSS variable of the same name, so that figures follow the reader's theme. */
export const COLOURS = {
  paper: "#ffffff",
  ink: "#1b2430",
  muted: "#5c6775",
  rule: "#aab2bd",
  grid: "#e4e8ed",
  accent: "#1d5c9e",
} as const;

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * A tenth of a pixel is precise enough. Rounding also hides the last digits of a logarithm, which can vary by machine.
 */
const rounded = (value: number): number => Math.round(value * 10) / 10;

export const shape = (tag: string, attributes: Attributes, ...children: readonly (Shape | string)[]): Shape => ({
  tag,
  attributes,
  children,
});

export const translated = (x: number, y: number, children: readonly Shape[]): Shape => ({
  tag: "g",
  attributes: { transform: `translate(${rounded(x)} ${rounded(y)})` },
  children,
});

export const line = (x1: number, y1: number, x2: number, y2: number, stroke: string, more: Attributes = {}): Shape =>
  shape("line", { x1, y1, x2, y2, stroke, ...more });

export const polyline = (points: readonly (readonly [number, number])[], more: Attributes): Shape =>
  shape("polyline", { points: points.map((point) => point.map(rounded).join(",")).join(" "), fill: "none", ...more });

/** A group with a tooltip. */
export const withTooltip = (title: string, children: readonly Shape[], result?: string): Shape => ({
  ...shape("g", {}, shape("title", {}, title), ...children),
  ...(result !== undefined && { result }),
});

export const drawing = (title: string, width: number, height: number, children: readonly Shape[]): Shape => {
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  return shape(
    "svg",
    {
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      "font-family": "Helvetica, Arial, 'Liberation Sans', sans-serif",
      "font-size": 11,
      fill: COLOURS.ink,
    },
    shape("title", {}, title),
    shape("rect", { ...size, fill: COLOURS.paper }),
    ...children,
  );
};

export const attributesOf = ({ attributes }: Shape): [string, string][] =>
  Object.entries(attributes).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(typeof value === "number" ? rounded(value) : value)]],
  );

/** XML can't hold control characters or half of a surrogate pair, even escaped. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const markup = (node: Shape | string): string => {
  if (typeof node === "string") return escaped(node);
  const start = [node.tag, ...attributesOf(node).map(([name, value]) => `${name}="${escaped(value)}"`)].join(" ");
  return node.children.length === 0
    ? `<${start}/>\n`
    : `<${start}>${node.children.map(markup).join("")}</${node.tag}>\n`;
};

export const svgFile = (root: Shape): string =>
  markup({ ...root, attributes: { xmlns: SVG_NAMESPACE, ...root.attributes } });
