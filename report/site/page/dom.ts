// Creates DOM elements. Every string becomes a text node or an attribute's value, and is never parsed as markup. The
// page has too little state to need a framework.

export type Content = Node | string | false | null | undefined | readonly Content[];
export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

const nodesOf = (content: Content): (Node | string)[] => {
  if (typeof content === "string" || content instanceof Node) return [content];
  return content ? content.flatMap(nodesOf) : [];
};

export const h = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...content: readonly Content[]
): HTMLElementTagNameMap[Tag] => {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  element.append(...nodesOf(content));
  return element;
};

/** Replaces an element's content. If a control inside had the focus, the new control with the same id gets it. */
export const setContent = (element: Element, ...content: readonly Content[]): void => {
  const focused = element.contains(document.activeElement) ? document.activeElement?.id : undefined;
  element.replaceChildren(...nodesOf(content));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
};

export const button = (
  attributes: Attributes,
  onClick: () => void,
  ...content: readonly Content[]
): HTMLButtonElement => {
  const element = h("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", onClick);
  return element;
};
