// The controls of a form, and the inputs that the engine gets from what they hold.

import { all, button, el, fill, newId } from "./dom.js";

/** @import { Block, Column, Control, ControlOf, Field, Held } from "./game.js" */
/** @typedef {{ element: HTMLElement, read: () => Held }} Widget */

const MOST_CHIPS = 6;
const MOST_CHIP_LETTERS = 72;
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

// Every change sends an `input` event up to the form. A compact choice is a menu.
/** @type {(label: string, control: Control, held: Held, isCompact: boolean) => Widget} */
export function widgetFor(label, control, held, isCompact) {
  const text = typeof held === "string" ? held : "";
  const items = Array.isArray(held) ? held : [];
  switch (control.kind) {
    case "flag":
      return tickBox(label, text);
    case "choice": {
      const options = control.isOptional ? ["", ...control.options] : control.options;
      const areFew = options.length <= MOST_CHIPS && options.join("").length <= MOST_CHIP_LETTERS;
      if (isCompact || !areFew) return menu(label, options, text);
      const { element, read } = chips(label, "radio", options, [text]);
      return { element, read: () => read()[0] ?? "" };
    }
    case "set": {
      const { element, read } = chips(label, "checkbox", control.options, items);
      return { element, read: () => (held === "" && !read().length ? "" : read()) };
    }
    case "text":
    case "code":
    case "number":
      return typedField(label, control, text);
    case "list":
      return listField(label, control, held);
    case "record":
      return recordField(label, control, held);
  }
}

/** @type {(one: Held, other: Held) => boolean} */
export function holdsSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

// An input at its default is left out, so the engine has it exactly.
/** @type {(fields: Field[], held: Held[]) => object} */
export function inputsFrom(fields, held) {
  const given = fields.flatMap(({ name, control, start, hasDefault }, at) => {
    const isBlank = held[at] === "" && !control.isOptional && control.kind !== "text";
    if (isBlank || (hasDefault && holdsSame(held[at], start))) return [];
    return [[name, inputFrom(control, held[at])]];
  });
  return Object.fromEntries(given);
}

// Of a preset, only the changes are given, so its other figures stay exact.
/** @type {(control: Control, held: Held) => unknown} */
function inputFrom(control, held) {
  if (held === "" && control.isOptional) return null;
  if (typeof held === "string") return held;
  if (Array.isArray(held)) {
    return control.kind === "list" ? held.map((item) => inputFrom(control.item, item)) : held;
  }
  if (control.kind !== "record") return held;
  const usual = control.presets.find((each) => each.preset === held.preset);
  const changes = control.columns.flatMap(({ name, control }, at) =>
    usual && holdsSame(usual.cells[at], held.cells[at])
      ? []
      : [[name, inputFrom(control, held.cells[at])]],
  );
  return Object.fromEntries([[control.key, usual ? usual.preset : null], ...changes]);
}

/** @type {(element: Element) => void} */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @type {(label: string, held: string) => Widget} */
function tickBox(label, held) {
  const box = el("input", { type: "checkbox", checked: held === "yes" });
  const element = el("label", { class: "field tick" }, box, label);
  return { element, read: () => (box.checked ? "yes" : "no") };
}

/** @type {(label: string, options: string[], held: string, empty?: string) => Widget} */
function menu(label, options, held, empty = "none") {
  const id = newId();
  const entries = options.map((value) =>
    el("option", { value, selected: value === held }, value || empty),
  );
  const select = el("select", { id }, ...entries);
  const element = el("div", { class: "field" }, el("label", { for: id }, label), select);
  return { element, read: () => select.value };
}

/** @param {string} label @param {string} type @param {string[]} options @param {Held[]} chosen */
export function chips(label, type, options, chosen) {
  const name = newId();
  const boxes = options.map((value) =>
    el("input", { type, name, value, checked: chosen.includes(value) }),
  );
  const labels = boxes.map((box) => el("label", {}, box, el("span", {}, box.value || "none")));
  const row = el("div", { class: "chips" }, ...labels);
  const element = el("fieldset", { class: "field whole" }, el("legend", {}, label), row);
  return { element, read: () => boxes.filter((box) => box.checked).map((box) => box.value) };
}

/** @param {string} label @param {ControlOf<"text"|"code"|"number">} control @param {string} held */
function typedField(label, control, held) {
  const id = newId();
  const isNumber = control.kind === "number";
  const box = el("input", {
    id,
    value: held,
    placeholder: control.isOptional ? "none" : undefined,
    inputmode: isNumber ? "decimal" : undefined,
    enterkeyhint: "go",
    ...AS_TYPED,
  });
  box.addEventListener("focus", () => box.select());
  const row = el("div", { class: "stepper" }, box);
  if (control.kind === "code" || (isNumber && control.step)) {
    const move = (/** @type {number} */ way) => {
      box.value = stepped(control, box.value, way);
      announceChange(box);
    };
    // The arrow keys do what the buttons do, so those are not in the tab order.
    const stepButton = (/** @type {string} */ sign, /** @type {string} */ verb, way = 1) =>
      button(sign, { "aria-label": `${verb} ${label}`, tabindex: "-1" }, () => move(way));
    row.prepend(stepButton("−", "Lower", -1));
    row.append(stepButton("+", "Raise"));
    box.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      move(event.key === "ArrowUp" ? 1 : -1);
    });
  }
  const unit = isNumber && control.unit ? ` (${control.unit.trim()})` : "";
  const name = el("label", { for: id }, label + unit);
  return { element: el("div", { class: "field" }, name, row), read: () => box.value.trim() };
}

// The text one step up or down, which for a code is one die. Unreadable text is left as it is.
/** @type {(control: ControlOf<"code" | "number">, text: string, way: number) => string} */
function stepped(control, text, way) {
  const isCode = control.kind === "code";
  const pattern = isCode ? /^([+-]?\d{1,9})(d.*)?$/i : /^([+-]?\d{1,9}(?:\.\d+)?)( ?%)?$/;
  const found = pattern.exec(text.trim().replace("−", "-") || "0");
  if (!found) return text;
  const [low, high] = [control.low ?? -Infinity, isCode ? Infinity : (control.high ?? Infinity)];
  const next = Number((Number(found[1]) + way * (isCode ? 1 : control.step)).toFixed(9));
  return Math.min(Math.max(next, low), high) + (found[2] ?? (isCode ? "D" : ""));
}

/** @type {(label: string, control: ControlOf<"list">, held: Held) => Widget} */
function listField(label, control, held) {
  /** @type {Widget[]} */
  let widgets = [];
  const rows = el("div");
  const read = () => widgets.map((widget) => widget.read());
  /** @type {(items: Held[]) => void} */
  const show = (items) => {
    widgets = items.map((item, at) => widgetFor(`${label} ${at + 1}`, control.item, item, true));
    const shown = widgets.map(({ element }, at) => {
      const remove = () => change(read().filter((_, other) => other !== at));
      const cross = button("×", { "aria-label": `Remove ${label} ${at + 1}` }, remove);
      return el("div", { class: "item" }, element, cross);
    });
    fill(rows, ...shown);
  };
  /** @type {(items: Held[]) => void} */
  const change = (items) => {
    show(items);
    add.focus();
    announceChange(rows);
  };
  const add = button("+ Add", { "aria-label": `Add to ${label}` }, () =>
    change([...read(), read().at(-1) ?? control.start]),
  );
  show(Array.isArray(held) ? held : []);
  const element = el("fieldset", { class: "field whole" }, el("legend", {}, label), rows, add);
  return { element, read: () => (held === "" && !widgets.length ? "" : read()) };
}

/** @type {(label: string, control: ControlOf<"record">, held: Held) => Widget} */
function recordField(label, control, held) {
  const { presets, columns, isOptional } = control;
  const start = typeof held === "object" && !Array.isArray(held) ? held : null;
  // No preset's name starts with a space.
  const own = " Your own";
  const names = [...(isOptional ? [""] : []), ...presets.map((each) => each.preset), own];
  const picker = menu(label, names, start ? start.preset || own : "");
  const [gist, figures] = [el("span"), el("div", { class: "fields" })];
  const details = el("details", { open: !presets.length }, el("summary", {}, gist), figures);
  const attributes = { class: "whole record", role: "group", "aria-label": label };
  const element = el("div", attributes, picker.element, details);
  /** @type {Widget[]} */
  let widgets = [];
  const cells = () => widgets.map((widget) => widget.read());
  const preset = () => presets.find((each) => each.preset === picker.read());
  /** @type {(block: Block) => void} */
  const show = (block) => {
    widgets = columns.map((each, at) => widgetFor(each.label, each.control, block.cells[at], true));
    fill(figures, ...widgets.map((widget) => widget.element));
  };
  const describe = () => {
    details.hidden = picker.read() === "";
    fill(gist, ...figuresInBrief(columns, cells(), preset()));
  };
  all("select", picker.element)[0].addEventListener("input", () => {
    show(preset() ?? { preset: "", cells: cells() });
    details.open ||= !preset();
  });
  element.addEventListener("input", describe);
  show(start ?? control.blank);
  describe();
  return {
    element,
    read: () => (picker.read() === "" ? "" : { preset: preset()?.preset ?? "", cells: cells() }),
  };
}

// The figures on one line, with those that differ from the preset's in bold.
/** @type {(columns: Column[], cells: Held[], usual: Block | undefined) => (Node | string)[]} */
function figuresInBrief(columns, cells, usual) {
  return columns.flatMap(({ label, control }, at) => {
    const isChanged = usual && !holdsSame(usual.cells[at], cells[at]);
    const text = `${label} ${heldInWords(cells[at], control)}`;
    return [at ? " · " : "", isChanged ? el("strong", {}, text) : text];
  });
}

/** @type {(held: Held, control: Control) => string} */
export function heldInWords(held, control) {
  if (typeof held === "string") {
    const unit = control.kind === "number" && /\d$/.test(held) ? control.unit : "";
    return held ? held + unit : "none";
  }
  if (!Array.isArray(held)) return held.preset || "your own";
  const item = control.kind === "list" ? control.item : control;
  return held.map((each) => heldInWords(each, item)).join(", ") || "none";
}
