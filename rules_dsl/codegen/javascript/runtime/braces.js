// Rolls what the cell of a random table holds between braces.

import { _roll } from "./rolling.js";
import { _checkSize } from "./work.js";

/** @import { Whole } from "./arithmetic.js" */
/** @import { _Dice } from "./dice.js" */
/** @import { Random, Rolled } from "./rolling.js" */
/** @import { _Range } from "./values.js" */
/** @import { _Allowance } from "./work.js" */
/** @typedef {string | _Dice | _Pick | _Times | unknown[]} Part */

// A roll on a random table. `cell` gives the answer for a total of its dice.
export class _Pick {
  /** @param {_Dice} dice @param {(total: unknown) => Part} cell */
  constructor(dice, cell, title = "") {
    this.title = title;
    this.dice = dice;
    this.cell = cell;
  }
}

// So many rolls on a random table. The number is a whole or dice. With `rows`, the totals of each
// row, one that is `taken` is rolled again.
export class _Times {
  /** @param {Whole | _Dice} number @param {_Pick} pick @param {_Range[][]} rows @param {number[]} taken */
  constructor(number, pick, rows = [], taken = []) {
    this.number = number;
    this.pick = pick;
    this.rows = rows;
    this.taken = taken;
  }

  // What is left to roll, the first part last, when the first of so many has this total.
  /** @param {number} number @param {any} total @returns {Part[]} */
  after(number, total) {
    const { pick, rows, taken } = this;
    const row = rows.findIndex((totals) => totals.some((range) => range.has(total)));
    if (taken.includes(row)) return [new _Times(number, pick, rows, taken)];
    const rest = new _Times(number - 1, pick, rows, [...taken, row]);
    return [...(number > 1 ? [rest, ", "] : []), pick.cell(total)];
  }
}

// A cell is an array of text, dice, _Pick and _Times, which are rolled in reading order and depth
// first. Tables may nest deeper than calls can. `warn` hears of each throw before it is made.
/** @type {(cell: Part | null, r: Rolled, n: Random, a: _Allowance, warn?: Function) => unknown} */
export function _rollBraces(cell, rolled, random, allowance, warn) {
  if (cell === null) return null;
  const roll = (/** @type {_Dice} */ dice, title = "") => {
    warn?.(dice, title, text, pending.at(-1));
    return _roll(dice, "braces", rolled, random);
  };
  /** @type {any[]} */
  const pending = [cell];
  let [text, size] = ["", 0];
  while (pending.length) {
    const part = pending.pop();
    if (Array.isArray(part)) {
      for (let at = part.length - 1; at >= 0; at--) pending.push(part[at]);
    } else if (part instanceof _Pick) {
      allowance.countTableRoll();
      pending.push(part.cell(roll(part.dice, part.title)));
    } else if (part instanceof _Times) {
      const number = Number(typeof part.number === "object" ? roll(part.number) : part.number);
      if (number > 0 && part.rows.length) {
        allowance.countTableRoll();
        pending.push(...part.after(number, roll(part.pick.dice, part.pick.title)));
        continue;
      }
      if (number > 1) pending.push(new _Times(number - 1, part.pick), ", ");
      if (number > 0) pending.push(part.pick);
    } else {
      const words = typeof part === "string" ? part : String(roll(part));
      text += words;
      size += [...words].length;
      _checkSize(size);
    }
  }
  return text;
}
