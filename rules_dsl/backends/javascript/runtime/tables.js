// Finding the row of a table.

import { _compare } from "./arithmetic.js";
import { _matches } from "./items.js";

// Equal values as one key of a Map.
/** @type {(value: any) => unknown} */
export function _key(value) {
  return value === null || typeof value !== "object" || value._steps ? value : value._write("");
}

// Answers by the values of the keys. A row lists its keys, and then its answer.
export class _Rows {
  /** @param {any[][]} rows @param {unknown} [otherwise] */
  constructor(rows, otherwise) {
    this.otherwise = otherwise;
    this.tree = new Map();
    for (const row of rows) {
      let branch = this.tree;
      for (const key of row.slice(0, -2).map(_key)) {
        if (!branch.has(key)) branch.set(key, new Map());
        branch = branch.get(key);
      }
      branch.set(_key(row.at(-2)), row.at(-1));
    }
  }

  /** @param {unknown[]} keys */
  find(...keys) {
    let found = this.tree;
    for (let at = 0; at < keys.length; at++) {
      found = found.get(_key(keys[at]));
      if (found === undefined) return this.otherwise;
    }
    return found;
  }
}

// Answers by one ordered key. A row lists its start and its answer, and holds up to the next row.
// One that ends in "just past" leaves its start to the row before.
export class _Bands {
  /** @param {any[][]} rows */
  constructor(rows) {
    this.rows = rows;
  }

  /** @param {unknown} key */
  find(key) {
    let low = 0;
    let high = this.rows.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      const past = _compare(key, this.rows[middle][0]);
      if (past > 0 || (past === 0 && this.rows[middle].length === 2)) low = middle;
      else high = middle - 1;
    }
    return this.rows[low][1];
  }
}

export const _ANY = Symbol("any");

// Answers by several keys. A row lists its key cells, and then its answer. A cell is a value, a
// range, a list of those, or _ANY. The rows are tried in turn.
export class _Table {
  /** @param {any[][]} rows @param {unknown} [otherwise] */
  constructor(rows, otherwise) {
    this.rows = rows;
    this.otherwise = otherwise;
  }

  /** @param {unknown[]} keys */
  find(...keys) {
    const found = this.rows.find((row) =>
      keys.every((key, at) => row[at] === _ANY || _matches(key, row[at])),
    );
    return found ? found.at(-1) : this.otherwise;
  }
}
