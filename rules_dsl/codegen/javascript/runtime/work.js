// The limits of one call: on its rounds, its rolls on tables, its work and the size of its values.

import { Refused } from "./values.js";

export const _MOST_ROUNDS = 100_000;

export const _MOST_TABLE_ROLLS = 10_000;

export const _MOST_WORK = 10_000_000;

export const _LITTLE_WORK = 10;

/** @type {_Allowance[]} */
export const _UNDER_WAY = [];

// What one call has used, with all the rules that it calls. Throwing a die is one unit of work.
// Rounds count `pace` times over, once numbers are long.
export class _Allowance {
  rounds = 0;
  tableRolls = 0;
  work = 0;
  pace = 1;

  countRound(work = 2) {
    this.rounds += 1;
    if (this.rounds > _MOST_ROUNDS) throw new Refused("This goes on for more than 100,000 rounds.");
    this.spend(work * this.pace);
  }

  countTableRoll() {
    this.tableRolls += 1;
    if (this.tableRolls > _MOST_TABLE_ROLLS) {
      throw new Refused("This rolls on tables more than 10,000 times.");
    }
  }

  /** @param {number} work */
  spend(work) {
    this.work += work;
    if (this.work > _MOST_WORK) {
      throw new Refused("This takes more work than throwing 10,000,000 dice.");
    }
  }
}

/** @type {<T>(call: (allowance: _Allowance) => T) => T} */
export function _counted(call) {
  const allowance = new _Allowance();
  _UNDER_WAY.push(allowance);
  try {
    return call(allowance);
  } finally {
    _UNDER_WAY.pop();
  }
}

// Count large work against the call that is under way, if that has an allowance.
/** @type {(work: number) => void} */
export function _spend(work) {
  _UNDER_WAY.at(-1)?.spend(work);
}

// Count the work of going through these.
/** @type {(...collections: (unknown[] | null)[]) => void} */
export function _weigh(...collections) {
  for (const items of collections) {
    if (items && items.length > _LITTLE_WORK) _spend(items.length);
  }
}

// Reducing a fraction takes time by the square of its length.
/** @type {(number: bigint) => void} */
export function _slowDown(number) {
  const allowance = _UNDER_WAY.at(-1);
  const bits = (number < 0n ? -number : number).toString(2).length;
  if (allowance) allowance.pace = Math.max(allowance.pace, Math.floor(bits / 1000) ** 2);
}

export const _MOST_PARTS = 100_000;

export const _TOO_LONG = 2n ** 13_333n;

// How many characters, items and kinds of dice it has. A number that is too long is refused.
/** @type {(value: any) => number} */
export function _size(value) {
  if (typeof value === "bigint" && (value >= _TOO_LONG || -value >= _TOO_LONG)) {
    throw new Refused("A number has grown to more than 4,000 digits.");
  }
  if (typeof value === "bigint") _slowDown(value);
  if (typeof value === "string") return [...value].length;
  if (value === null || typeof value !== "object" || value._steps) return 0;
  const own = value._isFraction ? 0 : 1;
  return Object.values(value).reduce((size, part) => size + _size(part), own);
}

/** @type {(size: number) => void} */
export function _checkSize(size) {
  if (size > _MOST_PARTS) {
    throw new Refused("A value has grown to more than 100,000 characters or parts.");
  }
}

/** @type {<T>(value: T) => T} */
export function _limited(value) {
  // Counting the characters of a text in every round of a loop would be slow.
  const isText = typeof value === "string";
  const size = isText && value.length <= _MOST_PARTS ? value.length : _size(value);
  _checkSize(size);
  if (size > _LITTLE_WORK) _spend(isText ? Math.floor(size / 1000) : size);
  return value;
}
