// Makes elements. All text goes in as text, so nothing that an author wrote can become markup.

// Control and bidirectional characters. The printed sheet replaces the same ones.
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

const AFTER_PAINT = 10; // in milliseconds

let lastId = 0;

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) element.setAttribute(name, "");
    else if (typeof value === "string") element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children) {
    if (typeof child === "string") element.append(child.replace(CONTROL_CHARACTERS, "\ufffd"));
    else if (child) element.append(child);
  }
}

// As `fill`, but a row that is there already stays, and so keeps the focus.
/** @type {(list: Element, rows: Element[]) => void} */
export function fillKeeping(list, rows) {
  for (const row of Array.from(list.children)) if (!rows.includes(row)) row.remove();
  rows.forEach((row, at) => {
    if (list.children[at] !== row) list.insertBefore(row, list.children[at] ?? null);
  });
}

/** @param {Child} text @param {Record<string, string>} attributes @param {() => void} act */
export function button(text, attributes, act) {
  const element = el("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", (event) => {
    // A form must not be submitted: a sandbox forbids it, and there is no server.
    event.preventDefault();
    act();
  });
  return element;
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((each) => each instanceof HTMLElement);
}

export function newId() {
  lastId += 1;
  return `screen-${lastId}`;
}

// A fold whose content is made when it is first opened, since a long fight has thousands of lines.
/** @type {(summary: Child[], content: () => Child[], isOpen?: boolean) => HTMLDetailsElement} */
export function fold(summary, content, isOpen = false) {
  const head = el("summary", {}, el("span", {}, ...summary));
  const element = el("details", { open: isOpen }, head);
  const unfold = () => element.append(el("div", {}, ...content()));
  if (isOpen) unfold();
  else head.addEventListener("click", unfold, { once: true });
  return element;
}

/** @type {(act: () => void) => void} */
export function afterPaint(act) {
  requestAnimationFrame(() => setTimeout(act, AFTER_PAINT));
}

// Scrolls to the element and focuses it.
/** @type {(element: HTMLElement, block?: ScrollLogicalPosition) => void} */
export function goTo(element, block = "start") {
  if (!element.hasAttribute("tabindex")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block });
}
