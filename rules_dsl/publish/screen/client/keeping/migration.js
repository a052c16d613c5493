// Moves what a screen stored in format 1 to today's keys. It had the log in one piece, and a form's
// inputs by their places. Each piece is removed only once its successors are stored.

import { isBlock } from "../held.js";
import { keptOf } from "./kept.js";
import { Memory, newName } from "./memory.js";

/** @import { Control, Game, Held, Result } from "../game.js" */
/** @import { Changes } from "./memory.js" */

// Whether it has moved any inputs, which may have changed places since.
/** @type {(game: Game, memory: Memory) => boolean} */
export function migrate(game, memory) {
  const old = new Memory(game.name, 1);
  const hasInputs = old.keys("inputs ").length > 0;
  for (const key of old.keys("")) {
    const changes = successors(game, key, old.recall(key));
    for (const each of changes.keys()) if (memory.texts.has(each)) changes.delete(each);
    memory.change(changes);
    if (memory.unsaved.size === 0) old.keep(key, null);
  }
  return hasInputs;
}

/** @type {(game: Game, key: string, value: import("../game.js").Value) => Changes} */
function successors(game, key, value) {
  if (key === "log") return new Map(value.toReversed().flatMap(logged));
  if (!key.startsWith("inputs ")) return new Map([[key, value]]);
  const fields = game.forms.find((form) => key === `inputs ${form.rule}`)?.fields ?? [];
  /** @type {Held[]} */
  const held = value.held;
  // A form may have gained inputs with defaults, which come last.
  const fits = held.every((each, at) => at < fields.length && hasShape(fields[at].control, each));
  if (!fits) return new Map([[key, { "earlier inputs": "" }]]);
  const named = held.map((each, at) => [fields[at].name, keptOf(fields[at].control, each)]);
  return new Map([[key, Object.fromEntries(named)]]);
}

/** @type {(result: Result, at: number) => [string, unknown][]} */
function logged({ lines, places, ...entry }, at) {
  const name = newName(entry.time, at, "");
  return [
    [`roll ${name}`, { ...entry, story: [], headings: [], offers: [], hasSteps: lines.length > 0 }],
    [`steps ${name}`, lines.length ? lines : null],
  ];
}

/** @type {(control: Control, held: Held) => boolean} */
function hasShape(control, held) {
  if (held === "") return true;
  if (control.kind === "record") {
    const { columns } = control;
    const cells = isBlock(held) ? held.cells : [];
    return (
      cells.length === columns.length && columns.every((c, at) => hasShape(c.control, cells[at]))
    );
  }
  if (control.kind !== "list") return Array.isArray(held) === (control.kind === "set");
  return Array.isArray(held) && held.every((item) => hasShape(control.item, item));
}
