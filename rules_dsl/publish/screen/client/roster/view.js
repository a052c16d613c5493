// The roster's dialog: its members, each of which unfolds to be changed, and a way to add one.

import { figureFields, figuresView, menu } from "../controls.js";
import { afterPaint, button, el, fill, fillKeeping, fold, newId } from "../dom.js";
import { holdsSame } from "../held.js";
import { keptCells } from "../keeping/kept.js";
import { capitalised, listing } from "../words.js";
import { MEMBER } from "./roster.js";

/** @import { Panel } from "../dock.js" */
/** @import { ControlOf, Member } from "../game.js" */
/** @import { Roster } from "./roster.js" */

const ROWS_IN_VIEW = 12;

// What a rebuild has done to a member, if anything.
/** @type {(member: Member) => string} */
export function misfitOf({ block, kind, losses, gains }) {
  if (!block) return `No form takes a ${kind.replaceAll("_", " ")} now. It was ${losses[0]}.`;
  const lost = losses.length > 0 && `No longer fits the rules: ${listing(losses)}.`;
  return [lost, gains.length > 0 && `New: ${listing(gains)}.`].filter(Boolean).join(" ");
}

/** @type {(roster: Roster, panel: Panel, opened?: string) => HTMLElement} */
export function rosterView(roster, panel, opened) {
  const list = el("ul", { class: "log" });
  const hint = el("p", {}, "Add the party here, and every form will offer them by name.");
  /** @type {Map<string, ReturnType<typeof memberView>>} */
  const views = new Map();
  /** @param {string[]} keys @param {number} [most] */
  const draw = (keys, most) => {
    for (const key of keys) {
      if (roster.byKey.has(key)) views.get(key)?.update();
      else views.delete(key);
    }
    const rows = roster
      .members()
      .slice(0, most)
      .map(({ key }) => {
        const view = views.get(key) ?? memberView(roster, key, panel, key === opened);
        views.set(key, view);
        return view.element;
      });
    fillKeeping(list, rows);
    hint.hidden = rows.length > 0;
  };
  draw([], opened ? undefined : ROWS_IN_VIEW);
  afterPaint(() => draw([]));
  panel.watch((keys) => draw(keys.filter((key) => key.startsWith(MEMBER))));
  if (opened) requestAnimationFrame(() => views.get(opened)?.element.scrollIntoView());
  return el("div", {}, hint, list, roster.kinds.size > 0 && adderView(roster, panel));
}

/** @type {(label: string, value: string) => [HTMLElement, HTMLInputElement]} */
function nameField(label, value) {
  const id = newId();
  const box = el("input", { id, value, autocomplete: "off", maxlength: "60" });
  return [el("div", { class: "field" }, el("label", { for: id }, label), box), box];
}

/** @type {(roster: Roster, name: string, own?: string) => string} */
function faultOfName(roster, name, own) {
  if (!name) return "Type a name.";
  const isTaken = roster.members().some((each) => each.name === name && each.key !== own);
  return isTaken ? `The roster has ${name} already. Type another name.` : "";
}

/** @type {(roster: Roster, panel: Panel) => HTMLElement} */
function adderView(roster, panel) {
  const starts = new Map(
    [...roster.kinds.values()].flatMap((control) => {
      const kind = control.key.replaceAll("_", " ");
      const of = roster.kinds.size > 1 ? `${capitalised(kind)}: ` : "";
      const blocks = control.presets.length ? control.presets : [control.blank];
      return blocks.map((block) => [of + (block.preset || `a new ${kind}`), { control, block }]);
    }),
  );
  const [field, box] = nameField("Name", "");
  const picker = menu("A copy of", [...starts.keys()], "");
  const fault = el("p", { class: "warning", role: "alert" });
  const add = button("Add", { type: "submit", class: "main" }, () => {
    const [name, start] = [box.value.trim(), starts.get(String(picker.read()))];
    fill(fault, faultOfName(roster, name));
    if (fault.textContent || !start) return box.focus();
    roster.add(start.control, name, start.block);
    panel.report(`${name} is on the roster.`, null);
    box.value = "";
    add.scrollIntoView({ block: "nearest" });
  });
  const fields = el("div", { class: "fields" }, field, picker.element);
  const attributes = { class: "adder", "aria-label": "Add a member" };
  return el("form", attributes, fields, fault, el("div", { class: "actions" }, add));
}

/** @param {Roster} roster @param {string} key @param {Panel} panel @param {boolean} isOpen */
function memberView(roster, key, panel, isOpen) {
  const current = () => /** @type {Member} */ (roster.byKey.get(key));
  const control = roster.kinds.get(current().kind);
  const [head, editor] = [el("span"), el("div")];
  let [isEditing, hasEditor] = [false, false];
  const remove = button("Remove", {}, () => {
    const { name } = current();
    panel.report(`${name} is off the roster.`, roster.memory.change(new Map([[key, null]])));
  });
  const accept = button("Keep it as it is now", {}, () => {
    const { name, block } = current();
    if (control && block) roster.save(key, control, name, block);
    remove.focus();
  });
  const drawEditor = () => {
    hasEditor = true;
    /** @param {() => void} change */
    const edit = (change) => {
      isEditing = true;
      change();
      isEditing = false;
    };
    fill(editor, control && editorView(roster, current(), control, edit));
  };
  const update = () => {
    const { name, block } = current();
    const misfit = misfitOf(current());
    const figures = control && block && el("small", {}, ...figuresView(control, block));
    const warning = misfit && el("span", { class: "warning" }, misfit);
    fill(head, el("strong", { dir: "auto" }, name), figures, warning);
    accept.hidden = !misfit || !block;
    if (hasEditor && !isEditing) drawEditor();
  };
  update();
  const content = () => {
    drawEditor();
    return [editor, el("div", { class: "actions" }, accept, remove)];
  };
  return { element: el("li", {}, fold([head], content, isOpen)), update };
}

// A change is stored as it is typed, once the rules allow it.
/**
 * @param {Roster} roster
 * @param {Member} member
 * @param {ControlOf<"record">} control
 * @param {(change: () => void) => void} edit
 */
function editorView(roster, { key, name, block }, control, edit) {
  const [field, box] = nameField("Name", name);
  const { preset, cells } = block ?? control.blank;
  const widgets = figureFields(control, cells);
  const fault = el("p", { class: "warning", role: "alert" });
  const fields = el("div", { class: "fields" }, field, ...widgets.map((each) => each.element));
  fields.addEventListener("input", () => {
    const typed = { preset, cells: widgets.map((widget) => widget.read()) };
    const named = box.value.trim();
    fill(fault, faultOfName(roster, named, key) || roster.faultOf(control, typed).refusal);
    if (fault.textContent) return;
    const kept = roster.memory.recall(key);
    for (const [column, cell] of Object.entries(keptCells(control, typed))) {
      if (!holdsSame(cell, roster.get(key, column))) kept.cells[column] = cell;
    }
    edit(() => roster.memory.keep(key, { ...kept, name: named }));
  });
  return el("div", {}, fields, fault);
}
