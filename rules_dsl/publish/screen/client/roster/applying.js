// Applies an output that started as an input: to members of the roster, and else to the form.
// A change holds what it replaces. So it can be undone, and never overwrites a later one.

import { _equal } from "../../../../codegen/javascript/runtime/values.js";
import { button, el, fill } from "../dom.js";
import { heldOf, holdsSame, isBlock, isMember, memberBehind } from "../held.js";
import { keptCells, keptInWords, keptOf } from "../keeping/kept.js";
import { listing } from "../words.js";
import { MEMBER } from "./roster.js";

/** @import { Change, Control, Field, Held, Kept, Offer, Result, Value } from "../game.js" */
/** @import { Screen } from "../start.js" */

const MOST_LETTERS = 60;
const MOST_NAMED = 3;

/**
 * What applying one output would change, if anything.
 * @param {Screen} screen
 * @param {string} key of the form's inputs
 * @param {Field} field
 * @param {Held} held what the field holds
 * @param {Result["values"]} values of the play
 * @param {[Value, Value]} ends what the engine made of what is held, and the output
 * @returns {Change[]}
 */
export function changesOf({ roster }, key, { name, label, control }, held, values, [start, value]) {
  /** @type {Change[]} */
  const changes = [];
  const present = values.outputs.flat().map((item) => memberBehind(item)?.member);
  /** @type {(own: Control, before: Held | undefined, after: Value) => Held} */
  const applied = (own, before, after) => {
    if (own.kind === "list" && after !== null) {
      return [...after].map((item) => applied(own.item, undefined, item));
    }
    const now = heldOf(own, after);
    // A member is known wherever it has moved to. One that is nowhere may have been made afresh,
    // but in a list, the record in its place may as well be a newcomer.
    const isGone = before && isMember(before) && !present.includes(before.member);
    const preset = isGone && roster.byKey.get(before.member)?.block?.preset;
    const inPlace = isGone && isBlock(now) && [preset, ""].includes(now.preset) && before;
    const whose = memberBehind(after) ?? inPlace;
    if (!whose || own.kind !== "record" || !isBlock(now)) return now;
    const cells = keptCells(own, now);
    const started = values.inputs
      .flat()
      .find((item) => memberBehind(item)?.member === whose.member);
    for (const column of own.columns) {
      if (_equal(started?.[column.name], after[column.name])) continue;
      const [from, to] = [roster.get(whose.member, column.name) ?? "", cells[column.name]];
      const place = { key: whose.member, part: column.name };
      changes.push({
        ...place,
        whose: whose.name,
        label: column.label,
        ...moved(column.control, from, to),
      });
    }
    return whose;
  };
  const after = applied(control, held, value);
  // What is typed may differ from what the engine writes, as `+1` or `2 km` does.
  /** @type {(own: Control, item: Value) => unknown} */
  const read = (own, item) =>
    own.kind === "list" && item
      ? [...item].map((each) => read(own.item, each))
      : (memberBehind(item)?.member ?? heldOf(own, item));
  const [from, to] = [held, after].map((each) => keptOf(control, each));
  if (holdsSame(read(control, start), read(control, value))) return changes;
  if (holdsSame(unnamed(from), unnamed(to))) return changes;
  const isBelow = control.kind === "number" && Number(after) < (control.low ?? -Infinity);
  const isAbove = control.kind === "number" && Number(after) > (control.high ?? Infinity);
  return isBelow || isAbove
    ? []
    : [...changes, { key, part: name, whose: "", label, ...moved(control, from, to) }];
}

// A member is the same, whatever it is called by now.
/** @type {(kept: Kept | undefined) => unknown} */
function unnamed(kept) {
  if (Array.isArray(kept)) return kept.map(unnamed);
  return kept && isMember(kept) ? { member: kept.member } : kept;
}

// Makes the changes or takes them back, all or none. It gives what stands in the way.
/** @type {(screen: Screen, changes: Change[], isUndo: boolean) => string} */
function make({ memory, roster, inputs }, changes, isUndo) {
  /** @type {Map<string, Value>} */
  const stored = new Map();
  const seen = new Set();
  for (const { key, part, whose, label, from, to } of changes) {
    const isOfMember = key.startsWith(MEMBER);
    const now = isOfMember ? roster.get(key, part) : inputs.get(key)?.get(part);
    const what = whose ? `${whose}’s ${label}` : label;
    if (seen.has(`${key} ${part}`))
      return `${whose} is in this roll twice, so it cannot be applied.`;
    seen.add(`${key} ${part}`);
    if (now === undefined) return `${what} is no longer there.`;
    if (!holdsSame(unnamed(now), unnamed(isUndo ? to : from))) {
      const next = isUndo ? "Undo what came later first." : "Roll again, or change it by hand.";
      return `${what} has changed since, and is ${brief(now)}. ${next}`;
    }
    if (!stored.has(key)) stored.set(key, memory.recall(key) ?? {});
    (isOfMember ? stored.get(key).cells : stored.get(key))[part] = isUndo ? from : to;
  }
  memory.change(stored);
  return "";
}

/** @param {Control} control @param {Kept} from @param {Kept} to */
function moved(control, from, to) {
  return { from, to, says: `${brief(from, control)} → ${brief(to, control)}` };
}

/** @type {(kept: Kept, control?: Control) => string} */
function brief(kept, control) {
  const words = keptInWords(kept, control);
  return words.length > MOST_LETTERS && Array.isArray(kept) ? `a list of ${kept.length}` : words;
}

// `Ada`, `Ada and Bram`, or the label of an input.
/** @type {(changes: Change[]) => string} */
export function targetOf(changes) {
  return listing([...new Set(changes.map(({ whose, label }) => whose || label))], MOST_NAMED);
}

/** @type {(changes: Change[]) => string} */
function changesInWords(changes) {
  const areSeveral = new Set(changes.map((change) => change.key)).size > 1;
  const said = changes.map(({ key, whose, label, says }, at) => {
    const owner = areSeveral && key !== changes[at - 1]?.key ? `${whose || label}: ` : "";
    return `${owner}${whose && `${label} `}${says}`;
  });
  return said.join(" · ");
}

// A button for each offer of the roll that the log has under this key.
/** @type {(screen: Screen, key: string, offers: Offer[]) => [HTMLElement, () => void]} */
export function offersView(screen, key, offers) {
  const { memory, dock } = screen;
  const fault = el("p", { class: "warning", role: "alert" });
  const rows = offers.map(({ label, changes }, at) => {
    const isApplied = () => Boolean((memory.recall(key)?.offers ?? offers)[at].isApplied);
    const toggle = button("", {}, () => {
      const isUndo = isApplied();
      fill(fault, make(screen, changes, isUndo));
      if (fault.textContent) return;
      const entry = memory.recall(key);
      for (const each of [offers, entry?.offers ?? offers]) each[at].isApplied = !isUndo;
      memory.keep(key, entry);
      dock.announce(isUndo ? "Undone" : "Applied");
    });
    const row = el("div", { class: "offer" }, toggle, el("span", {}, changesInWords(changes)));
    const update = () => {
      fill(toggle, isApplied() ? `Undo for ${label}` : `Apply to ${label}`);
      row.classList.toggle("applied", isApplied());
    };
    return { row, update };
  });
  const update = () => {
    for (const each of rows) each.update();
  };
  update();
  return [el("div", { class: "offers" }, ...rows.map(({ row }) => row), fault), update];
}
