// What a control holds, in the form that is stored: by names and with units, so that it outlives
// a rebuild that adds, drops or reorders inputs and columns.

import { holdsSame, isBlock, isMember } from "../held.js";

/** @import { Block, Control, ControlOf, Held, Kept, KeptBlock } from "../game.js" */

// Of a preset, only the changes are kept, so its other figures follow the rules.
/** @type {(control: Control, held: Held) => Kept} */
export function keptOf(control, held) {
  if (typeof held === "string") {
    return control.kind === "number" && /^[^a-z]*\d$/i.test(held) ? held + control.unit : held;
  }
  if (Array.isArray(held)) {
    return held.map((item) => keptOf(control.kind === "list" ? control.item : control, item));
  }
  if (isMember(held) || control.kind !== "record") return /** @type {Kept} */ (held);
  const preset = control.presets.find((each) => each.preset === held.preset);
  const usual = preset ? keptCells(control, preset) : {};
  const changes = Object.entries(keptCells(control, held)).filter(
    ([name, cell]) => !holdsSame(cell, usual[name]),
  );
  return { preset: held.preset, cells: Object.fromEntries(changes) };
}

/** @type {(control: ControlOf<"record">, block: Block) => Record<string, Kept>} */
export function keptCells({ columns }, { cells }) {
  return Object.fromEntries(
    columns.map((each, at) => [each.name, keptOf(each.control, cells[at])]),
  );
}

// As much as still fits, or null for nothing. `lose` hears of each part that does not.
/** @type {(control: Control, kept: Kept, lose: (what: string) => void) => Held | null} */
export function fitted(control, kept, lose) {
  const held = fittedWhole(control, kept, lose);
  if (held === null) lose(keptInWords(kept, control));
  return held;
}

/** @type {typeof fitted} */
function fittedWhole(control, kept, lose) {
  if (kept === "" && control.isOptional) return kept;
  const text = typeof kept === "string" ? kept : null;
  const items = Array.isArray(kept) ? kept : null;
  switch (control.kind) {
    case "flag":
      return text === "yes" || text === "no" ? text : null;
    case "choice":
      return control.options.find((option) => option === text) ?? null;
    case "number": {
      const bare = text?.endsWith(control.unit) && text.slice(0, text.length - control.unit.length);
      return bare && /\d$/.test(bare) ? bare : text;
    }
    case "text":
    case "code":
      return text;
    case "set":
    case "list": {
      /** @type {Control} */
      const item = control.kind === "list" ? control.item : { ...control, kind: "choice" };
      return items?.map((each) => fitted(item, each, lose)).filter((each) => each !== null) ?? null;
    }
    case "record":
      if (isMember(kept)) return kept;
      return isBlock(kept) && hasPreset(control, kept) ? fittedBlock(control, kept, lose) : null;
  }
}

/** @type {(control: ControlOf<"record">, kept: KeptBlock) => boolean} */
export function hasPreset({ presets }, { preset }) {
  return !preset || presets.some((each) => each.preset === preset);
}

// A cell that is missing or does not fit is its preset's.
/** @type {(control: ControlOf<"record">, kept: KeptBlock, lose: (what: string) => void) => Block} */
export function fittedBlock({ presets, columns, blank }, kept, lose) {
  const usual = presets.find((each) => each.preset === kept.preset);
  const given = new Map(Object.entries(kept.cells));
  const cells = columns.map(({ name, label, control }, at) => {
    const cell = given.get(name);
    given.delete(name);
    const held = cell === undefined ? null : fitted(control, cell, (it) => lose(`${label} ${it}`));
    return held ?? (usual ?? blank).cells[at];
  });
  for (const [name, cell] of given) lose(`${name.replaceAll("_", " ")} ${keptInWords(cell)}`);
  return { preset: usual?.preset ?? "", cells };
}

// A column goes by its label, if the control still has it.
/** @type {(kept: Kept, control?: Control) => string} */
export function keptInWords(kept, control) {
  if (typeof kept === "string") return kept || "none";
  const item = control?.kind === "list" ? control.item : undefined;
  if (Array.isArray(kept)) return kept.map((each) => keptInWords(each, item)).join(", ") || "none";
  if (isMember(kept)) return kept.name;
  const columns = control?.kind === "record" ? control.columns : [];
  const cells = Object.entries(kept.cells).map(([name, cell]) => {
    const column = columns.find((each) => each.name === name);
    return `${column?.label ?? name.replaceAll("_", " ")} ${keptInWords(cell, column?.control)}`;
  });
  return (kept.preset || "your own") + (cells.length ? ` (${cells.join(", ")})` : "");
}
