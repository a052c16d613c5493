// The controls of a form.

import { all, button, el, fill, newId } from "./dom.js";
import { heldInWords, holdsSame, isBlock, isMember } from "./held.js";

/** @import { Block, Control, ControlOf, Held } from "./game.js" */
/** @import { Roster } from "./roster/roster.js" */
/** @typedef {{ element: HTMLElement, read: () => Held, refresh?: () => void }} Widget */

const MOST_CHIPS = 6;
const MOST_CHIP_LETTERS = 72;
const [MOST_PROBES, PROBING_TIME] = [100, 50];
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

// Every change sends an `input` event up to the form. A compact choice is a menu. A record
// offers the members of a `roster`, and is to be refreshed when that changes.
/** @type {(label: string, of: Control, held: Held, isCompact: boolean, roster?: Roster) => Widget} */
export function widgetFor(label, control, held, isCompact, roster) {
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
      return listField(label, control, held, roster);
    case "record":
      return recordField(label, control, held, roster);
  }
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
export function menu(label, options, held, empty = "none") {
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
    // An amount may be typed in any of its units.
    inputmode: isNumber && control.step ? "decimal" : undefined,
    enterkeyhint: "go",
    ...AS_TYPED,
  });
  box.addEventListener("focus", () => box.select());
  const row = el("div", { class: "stepper" }, box);
  if (control.kind === "code" || (isNumber && control.step)) {
    const move = (/** @type {number} */ way) => {
      if (box.value.trim()) box.value = stepped(control, box.value, way);
      else startAllowed(control, box, way);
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

// An empty box starts at the first value that the rules allow. A form cancels `probe` for others.
/** @type {(control: ControlOf<"code" | "number">, box: HTMLInputElement, way: number) => void} */
function startAllowed(control, box, way) {
  const [first, end] = [stepped(control, "", way), performance.now() + PROBING_TIME];
  box.value = first;
  for (let left = MOST_PROBES; left > 0 && performance.now() < end; left--) {
    if (box.dispatchEvent(new Event("probe", { bubbles: true, cancelable: true }))) return;
    box.value = stepped(control, box.value, 1);
  }
  box.value = first;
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

/** @type {(label: string, control: ControlOf<"list">, held: Held, roster?: Roster) => Widget} */
function listField(label, control, held, roster) {
  /** @type {Widget[]} */
  let widgets = [];
  const rows = el("div");
  const read = () => widgets.map((widget) => widget.read());
  /** @type {(items: Held[]) => void} */
  const show = (items) => {
    widgets = items.map((item, at) =>
      widgetFor(`${label} ${at + 1}`, control.item, item, true, roster),
    );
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
  // Nobody is in a list twice, so a member is followed by the next on the roster.
  const next = () => {
    const [items, { item }] = [read(), control];
    const last = items.at(-1) ?? control.start;
    if (!isMember(last) || item.kind !== "record") return last;
    const taken = items.filter(isMember).map((each) => each.member);
    const free = roster?.members(item.key).find(({ key }) => !taken.includes(key));
    return free ? { member: free.key, name: free.name } : control.start;
  };
  const add = button("+ Add", { "aria-label": `Add to ${label}` }, () =>
    change([...read(), next()]),
  );
  show(Array.isArray(held) ? held : []);
  const element = el("fieldset", { class: "field whole" }, el("legend", {}, label), rows, add);
  const refresh = () => {
    for (const widget of widgets) widget.refresh?.();
  };
  return { element, read: () => (held === "" && !widgets.length ? "" : read()), refresh };
}

/** @type {(label: string, control: ControlOf<"record">, held: Held, roster?: Roster) => Widget} */
function recordField(label, control, held, roster) {
  const { presets, isOptional } = control;
  // No preset's name starts with a space, as these and the keys of members do.
  const own = " Your own";
  const names = [...(isOptional ? [""] : []), ...presets.map((each) => each.preset), own];
  const picker = menu(label, names, isBlock(held) ? held.preset || own : "");
  const select = /** @type {HTMLSelectElement} */ (all("select", picker.element)[0]);
  const group = el("optgroup", { label: "Roster" });
  const [gist, figures] = [el("span"), el("div", { class: "fields" })];
  const summary = el("summary", {}, gist);
  const details = el("details", {}, summary, figures);
  const attributes = { class: "whole record", role: "group", "aria-label": label };
  const element = el("div", attributes, picker.element, details);
  let chosen = isMember(held) ? held : null;
  let { cells } = isBlock(held) ? held : control.blank;
  // The boxes are made when they are first unfolded, since a list may hold dozens of records.
  /** @type {Widget[] | null} */
  let widgets = null;
  const preset = () => presets.find((each) => each.preset === select.value);
  const block = () => ({
    preset: preset()?.preset ?? "",
    cells: widgets?.map((widget) => widget.read()) ?? cells,
  });
  const showBoxes = () => {
    widgets = figureFields(control, cells);
    fill(figures, ...widgets.map((widget) => widget.element));
  };
  let [offered, described] = ["", ""];
  const refresh = () => {
    const members = (roster?.members(control.key) ?? []).map(({ key, name }) => [key, name]);
    const [key, name] = members.find(([each]) => each === chosen?.member) ?? [];
    if (key) chosen = { member: key, name };
    else if (chosen) members.push([chosen.member, `${chosen.name} (removed)`]);
    if (offered !== String(members)) {
      const value = chosen ? ` ${chosen.member}` : select.value;
      offered = String(members);
      fill(group, ...members.map(([key, name]) => el("option", { value: ` ${key}` }, name)));
      if (members.length) select.prepend(group);
      else group.remove();
      select.value = value;
    }
    const shown = chosen ? roster?.blockOf(chosen.member, control.key) : select.value && block();
    details.hidden = !shown;
    if (described === JSON.stringify(shown)) return;
    described = JSON.stringify(shown);
    if (shown) fill(gist, ...figuresView(control, shown));
  };
  // A member's figures are changed on the roster, which every form shares.
  summary.addEventListener("click", (event) => {
    if (chosen) event.preventDefault();
    if (chosen) roster?.edit(chosen.member);
    else if (!widgets) showBoxes();
  });
  select.addEventListener("input", () => {
    const before = (chosen && roster?.blockOf(chosen.member, control.key)) || block();
    const [option] = Array.from(select.selectedOptions);
    const isListed = option.parentNode === group;
    chosen = isListed ? { member: select.value.slice(1), name: option.text } : null;
    cells = (preset() ?? before).cells;
    details.open = !chosen && (details.open || !preset());
    widgets = null;
    if (details.open) showBoxes();
  });
  element.addEventListener("input", refresh);
  details.open = !presets.length && !chosen;
  if (details.open) showBoxes();
  refresh();
  return { element, read: () => chosen ?? (select.value && block()), refresh };
}

/** @type {(control: ControlOf<"record">, cells: Held[]) => Widget[]} */
export function figureFields({ columns }, cells) {
  return columns.map((each, at) => widgetFor(each.label, each.control, cells[at], true));
}

// The figures on one line, with those that differ from the preset's in bold.
/** @type {(control: ControlOf<"record">, block: Block) => (Node | string)[]} */
export function figuresView({ columns, presets }, { preset, cells }) {
  const usual = presets.find((each) => each.preset === preset);
  return columns.flatMap(({ label, control }, at) => {
    const isChanged = usual && !holdsSame(usual.cells[at], cells[at]);
    const text = `${label} ${heldInWords(cells[at], control)}`;
    return [at ? " · " : "", isChanged ? el("strong", {}, text) : text];
  });
}
