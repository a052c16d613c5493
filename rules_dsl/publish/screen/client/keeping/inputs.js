// The inputs of one form, as they are kept. One that is at its start is not, and follows the rules.

import { holdsSame } from "../held.js";
import { fitted, keptOf } from "./kept.js";

/** @import { Form, Held, Kept } from "../game.js" */
/** @import { Memory } from "./memory.js" */

export class KeptInputs {
  /** @param {Memory} memory @param {Form} form @param {string} name the form's, among all */
  constructor(memory, form, name) {
    this.memory = memory;
    this.fields = form.fields;
    this.key = `inputs ${name}`;
  }

  // What each control holds, and what no longer fits the form.
  read() {
    /** @type {Map<string, Kept>} */
    const kept = new Map(Object.entries(this.memory.recall(this.key) ?? {}));
    /** @type {string[]} */
    const losses = [];
    const held = this.fields.map(({ name, label, control, start }) => {
      const own = kept.get(name);
      kept.delete(name);
      if (own === undefined) return start;
      return fitted(control, own, (what) => losses.push(`${label} ${what}`)) ?? start;
    });
    losses.push(...[...kept.keys()].map((name) => name.replaceAll("_", " ")));
    return { held, losses };
  }

  /** @param {Held[]} held */
  write(held) {
    const changed = this.fields.flatMap(({ name, control, start }, at) =>
      holdsSame(held[at], start) ? [] : [[name, keptOf(control, held[at])]],
    );
    this.memory.keep(this.key, Object.fromEntries(changed));
  }

  /** @param {string} name @returns {Kept | undefined} */
  get(name) {
    const at = this.fields.findIndex((field) => field.name === name);
    return at < 0 ? undefined : keptOf(this.fields[at].control, this.read().held[at]);
  }
}
