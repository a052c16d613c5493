// What the controls of a form hold: as inputs for the engine, from its values, and in words.

import { _ALIAS } from "../../../codegen/javascript/runtime/values.js";
import { _written } from "../../../codegen/javascript/runtime/writing.js";

/** @import { Block, Control, Field, Held, Kept, KeptBlock, Value } from "./game.js" */
/** @import { OfRoster } from "./game.js" */
/** @typedef {(member: OfRoster, kind: string) => unknown} InputOfMember */

/** @type {(held: Held | Kept) => held is OfRoster} */
export const isMember = (held) => typeof held === "object" && "member" in held;

/** @type {{ (held: Held): held is Block, (kept: Kept): kept is KeptBlock }} */
export const isBlock = /** @type {Value} */ (
  (/** @type {Held} */ held) => typeof held === "object" && "cells" in held
);

/** @type {(one: unknown, other: unknown) => boolean} */
export function holdsSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

// An input at its default is left out, so the engine has it exactly.
/** @type {(fields: Field[], held: Held[], ofMember?: InputOfMember) => object} */
export function inputsFrom(fields, held, ofMember) {
  const given = fields.flatMap(({ name, control, start, hasDefault }, at) => {
    const isBlank = held[at] === "" && !control.isOptional && control.kind !== "text";
    if (isBlank || (hasDefault && holdsSame(held[at], start))) return [];
    return [[name, inputFrom(control, held[at], ofMember)]];
  });
  return Object.fromEntries(given);
}

// Of a preset, only the changes are given, so its other figures stay exact.
/** @type {(control: Control, held: Held, ofMember?: InputOfMember) => unknown} */
export function inputFrom(control, held, ofMember) {
  if (held === "" && control.isOptional) return null;
  if (typeof held === "string") return held;
  if (Array.isArray(held)) {
    return control.kind === "list" ? held.map((it) => inputFrom(control.item, it, ofMember)) : held;
  }
  if (control.kind !== "record") return held;
  if (isMember(held)) return ofMember?.(held, control.key);
  const usual = control.presets.find((each) => each.preset === held.preset);
  const changes = control.columns.flatMap(({ name, control }, at) =>
    usual && holdsSame(usual.cells[at], held.cells[at])
      ? []
      : [[name, inputFrom(control, held.cells[at])]],
  );
  return Object.fromEntries([[control.key, usual ? usual.preset : null], ...changes]);
}

// What a control would hold for this value of the engine's.
/** @type {(control: Control, value: Value) => Held} */
export function heldOf(control, value) {
  if (value === null) return "";
  if (control.kind === "record") {
    const cells = control.columns.map((column) => heldOf(column.control, value[column.name]));
    return { preset: value._preset ?? "", cells };
  }
  if (control.kind === "list") return [...value].map((item) => heldOf(control.item, item));
  return control.kind === "set" ? [...value].map((item) => _written(item)) : _written(value);
}

// The member of the roster that a record of the engine's started as.
/** @type {(record: Value) => OfRoster | undefined} */
export function memberBehind(record) {
  const alias = record?.[_ALIAS];
  return alias && { member: alias.member, name: alias.name };
}

/** @type {(held: Held, control: Control) => string} */
export function heldInWords(held, control) {
  if (typeof held === "string") {
    const unit = control.kind === "number" && /\d$/.test(held) ? control.unit : "";
    return held ? held + unit : "none";
  }
  if (isMember(held)) return held.name;
  if (!Array.isArray(held)) return held.preset || "your own";
  const item = control.kind === "list" ? control.item : control;
  return held.map((each) => heldInWords(each, item)).join(", ") || "none";
}
