// Drawing from a stock, or taking the caller's real cards instead.

import { _count } from "./items.js";
import { _without } from "./picking.js";
import { _notAllowed } from "./reading.js";
import { _readList } from "./records.js";
import { _isSupplied, _take, _throw } from "./rolling.js";
import { Refused } from "./values.js";
import { _weigh } from "./work.js";
import { _written } from "./writing.js";

/** @import { Whole } from "./arithmetic.js" */
/** @import { Random, Rolled } from "./rolling.js" */
/** @typedef {[name: string, rolled: Rolled, random: Random, read: Function, ...any[]]} Context */

/** @type {(number: Whole, left: number, name: string) => void} */
export function _checkDraw(number, left, name) {
  const words = name.replaceAll("_", " ");
  if (number < 0) throw new Refused(`Nobody can draw ${number} for ${words}.`);
  if (number <= left) return;
  const few = `Only ${left} ${left === 1 ? "is" : "are"} left, and ${words} needs ${number}.`;
  throw new Refused(left ? few : `There is nothing left to draw for ${words}.`);
}

/** @type {(stock: unknown[], cards: unknown[], name: string) => void} */
export function _checkHeld(stock, cards, name) {
  for (const card of _without(cards, stock)) {
    const times = _count(stock, card);
    const left = times ? `only ${times} ${times === 1 ? "is" : "are"}` : "none is";
    const wanted = `${times ? `${_count(cards, card)} of ` : ""}${_written(card)}`;
    const words = name.replaceAll("_", " ");
    throw new Refused(`The draw for ${words} cannot give ${wanted}: ${left} there to draw.`);
  }
}

// One card. `read` reads a real one, with the `details` of its type.
/** @type {(stock: unknown[], ...context: Context) => unknown} */
export function _draw(stock, name, rolled, random, read, ...details) {
  _checkDraw(1, stock.length, name);
  if (!_isSupplied(rolled, name)) return stock[_throw(1, stock.length, random) - 1];
  const card = read(_take(rolled, name), name, ...details);
  _checkHeld(stock, [card], name);
  return card;
}

/** @type {(number: Whole, stock: unknown[], ...context: Context) => unknown[]} */
export function _drawHand(number, stock, name, rolled, random, read, ...details) {
  _checkDraw(number, stock.length, name);
  _weigh(stock);
  if (!_isSupplied(rolled, name)) {
    const left = [...stock];
    const card = () => left.splice(_throw(1, left.length, random) - 1, 1)[0];
    return Array.from({ length: Number(number) }, card);
  }
  const cards = _readList(_take(rolled, name), name, read, ...details);
  if (cards.length !== number) throw _notAllowed(name, cards, `${number} of what is there to draw`);
  _checkHeld(stock, cards, name);
  return cards;
}
