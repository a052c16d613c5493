// Builds elements. An author's words enter the page only through here, and only as text.

import type { Colours } from "./protocol.ts";

export type Child = Node | string | false | null | undefined;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

export const byId = <Found = HTMLElement>(id: string) => document.getElementById(id) as Found;

export const button = (label: Child, onclick: () => void, className = "") =>
  el("button", { type: "button", onclick, className }, label);

export const closer = (dismiss: () => void) =>
  Object.assign(button("×", dismiss, "quiet"), { ariaLabel: "Dismiss" });

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : `${noun}s`}`;

export const listed = (items: Iterable<string>) => new Intl.ListFormat("en-GB").format(items);

export const when = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const drawn = new WeakMap<Element, string>();

/** Fills an element anew only if its `data` has changed, so that focus and clicks are not lost. */
export function redraw(parent: Element, data: unknown, children: () => Child[]): void {
  const json = JSON.stringify(data);
  if (drawn.get(parent) !== json) fill(parent, ...children());
  drawn.set(parent, json);
}

/** A message of the compiler, with what it has in backticks as code. */
export function words(message: string): HTMLElement {
  const parts = message.split(/`([^`]+)`/);
  return el("span", {}, ...parts.map((part, at) => (at % 2 ? el("code", {}, part) : part)));
}

export function coloured(text: string, colours: Colours): HTMLElement {
  const code = el("code", { className: "rules" });
  let at = 0;
  for (const [from, to, className] of colours) {
    code.append(text.slice(at, from), el("span", { className }, text.slice(from, to)));
    at = to;
  }
  code.append(text.slice(at));
  return code;
}

const PROSE = new Set(
  "a blockquote br code em h1 h2 h3 h4 hr li ol p pre s strong table tbody td th thead tr ul".split(
    " ",
  ),
);

/** Rendered Markdown, copied tag by tag. A link's address is only data, for `documents.ts`. */
export function prose(html: string): HTMLElement {
  const copy = (node: Node): Node | string => {
    if (!(node instanceof HTMLElement && PROSE.has(node.localName))) return node.textContent ?? "";
    const twin = document.createElement(node.localName);
    if (node.localName === "a") twin.dataset.address = node.getAttribute("href") ?? "";
    if (node.className === "language-rules") twin.className = "rules";
    if (node.style.textAlign) twin.style.textAlign = node.style.textAlign;
    for (const child of node.childNodes) twin.append(copy(child));
    return twin;
  };
  const { body } = new DOMParser().parseFromString(html, "text/html");
  return el("div", { className: "prose" }, ...Array.from(body.childNodes, copy));
}

export function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
