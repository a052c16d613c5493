// Finding the row of a table.

import { _compare, _max, _min } from "./arithmetic.js";
import { _matches } from "./items.js";
import { _Range } from "./values.js";

// What a function gives for all the values of its inputs, in arrays with a level for each input.
/** @type {(core: Function, inputs: unknown[][], ...chosen: unknown[]) => unknown} */
export function _tabulated(core, inputs, ...chosen) {
  if (chosen.length === inputs.length) return core(...chosen);
  return inputs[chosen.length].map((value) => _tabulated(core, inputs, ...chosen, value));
}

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

// The lowest and the highest value that a key cell may match. Null is no bound.
/** @type {(cell: any) => any[]} */
export function _bounds(cell) {
  const ends = [cell].flat().map((part) => {
    if (part instanceof _Range) return [part.low, part.high];
    return part === _ANY ? [null, null] : [part, part];
  });
  return [_min, _max].map((pick, side) => {
    const values = ends.map((pair) => pair[side]);
    return values.includes(null) || !values.length ? null : values.reduce(pick);
  });
}

// Answers by several keys. A row lists its key cells, and then its answer. A cell is a value, a
// range, a list of those, or _ANY.
export class _Table {
  /** @param {any[][]} rows @param {unknown} [otherwise] */
  constructor(rows, otherwise) {
    this.rows = rows;
    this.otherwise = otherwise;
    /** @type {{ at: number, cut: unknown, parts: _Table[] } | null | undefined} */
    this.halves = rows.length > 8 ? undefined : null;
  }

  /** @param {unknown[]} keys @returns {unknown} */
  find(...keys) {
    if (this.halves === undefined) this.halves = this.halve(keys.length);
    if (this.halves) {
      const { at, cut, parts } = this.halves;
      return parts[keys[at] === null || _compare(keys[at], cut) < 0 ? 0 : 1].find(...keys);
    }
    const found = this.rows.find((row) =>
      keys.every((key, at) => row[at] === _ANY || _matches(key, row[at])),
    );
    return found ? found.at(-1) : this.otherwise;
  }

  // Cuts the rows in two along the key that parts them best. One that straddles the cut is in both.
  /** @param {number} keys */
  halve(keys) {
    let best = null;
    let largest = this.rows.length * 0.9;
    for (let at = 0; at < keys; at++) {
      const bounds = this.rows.map((row) => _bounds(row[at]));
      const lows = bounds.map(([low]) => low).filter((low) => low !== null);
      if (!lows.length) continue;
      const cut = lows.sort(_compare)[lows.length >> 1];
      const parts = [
        this.rows.filter((_, n) => bounds[n][0] === null || _compare(bounds[n][0], cut) < 0),
        this.rows.filter((_, n) => bounds[n][1] === null || _compare(bounds[n][1], cut) >= 0),
      ];
      const size = Math.max(parts[0].length, parts[1].length);
      if (size < largest) {
        largest = size;
        best = { at, cut, parts: parts.map((rows) => new _Table(rows, this.otherwise)) };
      }
    }
    return best;
  }
}
