// The roster: named copies of records. A member is stored with all its figures, which a rebuild
// leaves as they are. Those that no longer fit are told, and stay stored until the GM lets them go.

import { _readRecord } from "../../../../codegen/javascript/runtime/records.js";
import { _ALIAS } from "../../../../codegen/javascript/runtime/values.js";
import { heldInWords, inputFrom } from "../held.js";
import { fittedBlock, hasPreset, keptCells, keptInWords } from "../keeping/kept.js";
import { newName } from "../keeping/memory.js";
import { inFormWords } from "../refusals.js";

/** @import { Block, Control, ControlOf, Engine, Game, KeptMember, Member } from "../game.js" */
/** @import { OfRoster } from "../game.js" */
/** @import { Memory } from "../keeping/memory.js" */

export const MEMBER = "member ";

/** @type {(control: Control) => ControlOf<"record">[]} */
export function recordIn(control) {
  if (control.kind === "list") return recordIn(control.item);
  return control.kind === "record" ? [{ ...control, isOptional: false }] : [];
}

export class Roster {
  /** @type {Map<string, Member>} */
  byKey = new Map();
  // Brings up the roster at this member.
  /** @type {(key: string) => void} */
  edit = () => {};

  /** @param {Game} game @param {Engine} engine @param {Memory} memory */
  constructor(game, engine, memory) {
    this.engine = engine;
    this.memory = memory;
    const records = game.forms.flatMap(({ fields }) => fields.flatMap((f) => recordIn(f.control)));
    this.kinds = new Map(records.map((control) => [control.key, control]));
    this.reread(memory.keys(MEMBER));
    memory.watch((keys) => this.reread(keys.filter((key) => key.startsWith(MEMBER))));
  }

  /** @param {string[]} keys */
  reread(keys) {
    for (const key of keys) {
      const kept = this.memory.recall(key);
      if (kept) this.byKey.set(key, this.fit(key, kept));
      else this.byKey.delete(key);
    }
  }

  /** @param {string} [kind] */
  members(kind) {
    const every = [...this.byKey.values()].sort((one, other) => (one.key < other.key ? -1 : 1));
    return every.filter((member) => !kind || member.kind === kind);
  }

  /** @param {string} key @param {KeptMember} kept @returns {Member} */
  fit(key, kept) {
    const { kind, name } = kept;
    const control = this.kinds.get(kind);
    if (!control) return { key, kind, name, block: null, losses: [keptInWords(kept)], gains: [] };
    const losses = hasPreset(control, kept) ? [] : [`the preset ${kept.preset}`];
    const block = fittedBlock(control, kept, (what) => losses.push(what));
    const usual = fittedBlock(control, { ...kept, cells: {} }, () => {});
    // The engine reads the columns in their order, and names the first that it refuses.
    let { blamed } = this.faultOf(control, block);
    for (const [at, column] of control.columns.entries()) {
      if (blamed !== column.name) continue;
      losses.push(`${column.label} ${heldInWords(block.cells[at], column.control)}`);
      block.cells[at] = usual.cells[at];
      ({ blamed } = this.faultOf(control, block));
    }
    const gains = control.columns.flatMap((column, at) =>
      Object.hasOwn(kept.cells, column.name)
        ? []
        : `${column.label} ${heldInWords(block.cells[at], column.control)}`,
    );
    return { key, kind, name, block, losses, gains };
  }

  // Why the rules do not allow these figures, if they do not.
  /** @param {ControlOf<"record">} control @param {Block} block */
  faultOf(control, block) {
    try {
      this.record(control, block);
      return { refusal: "", blamed: "" };
    } catch (error) {
      if (!(error instanceof this.engine.Refused)) throw error;
      const { message } = /** @type {Error} */ (error);
      return inFormWords(message.replace(/^\./, ""), control.columns);
    }
  }

  /** @param {ControlOf<"record">} control @param {Block} block */
  record(control, block) {
    return _readRecord(inputFrom(control, block), "", this.engine._kinds[control.key]);
  }

  // The member's figures, if it is still there, and of this kind.
  /** @param {string} key @param {string} kind */
  blockOf(key, kind) {
    const member = this.byKey.get(key);
    return member?.kind === kind ? member.block : null;
  }

  // A member as plain data, which a worker can be sent. The engine refuses one that is gone.
  /** @param {OfRoster} held @param {string} kind */
  input = (held, kind) => {
    const [control, block] = [this.kinds.get(kind), this.blockOf(held.member, kind)];
    return block && control ? inputFrom(control, block) : `${held.name} (removed)`;
  };

  // The same as the engine holds it, under the name that stories call it by.
  /** @param {OfRoster} held @param {string} kind */
  namedInput = (held, kind) => {
    const [control, block] = [this.kinds.get(kind), this.blockOf(held.member, kind)];
    if (!block || !control || this.faultOf(control, block).refusal) return this.input(held, kind);
    const name = this.byKey.get(held.member)?.name;
    const start = this.record(control, block);
    return start._with({ [_ALIAS]: { ...held, name, start } });
  };

  /** @param {ControlOf<"record">} control @param {string} name @param {Block} block */
  add(control, name, block) {
    const key = MEMBER + newName();
    this.save(key, control, name, block);
    return key;
  }

  /** @param {string} key @param {ControlOf<"record">} control @param {string} name @param {Block} block */
  save(key, control, name, block) {
    const cells = keptCells(control, block);
    this.memory.keep(key, { kind: control.key, name, preset: block.preset, cells });
  }

  // A figure as it would be stored.
  /** @param {string} key @param {string} column */
  get(key, column) {
    const { block, kind = "" } = this.byKey.get(key) ?? {};
    const control = this.kinds.get(kind);
    return block && control ? keptCells(control, block)[column] : undefined;
  }
}
