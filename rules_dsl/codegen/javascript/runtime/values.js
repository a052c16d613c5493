// Refusals, die codes and ranges, and what holds for every value.
//
// An engine carries a copy of each definition that it uses (run `make bundle` after a change), so
// the helpers are named as they should read there. A comment has its lines to itself: types are in
// `/** */`, which the copy leaves out, and words are after `//`. Rows and members have properties
// that an author named, so what every class shares starts with an underscore, as no author's does.

import { _add, _compare, _multiply, _subtract } from "./arithmetic.js";
import { _written } from "./writing.js";

/** @import { Whole } from "./arithmetic.js" */

// The rules do not allow this call. The message says why.
export class Refused extends Error {
  name = "Refused";
}

// The key under which a screen gives a record its `member`, `name` and the figures of its `start`.
// Changed copies keep it, and no test or step of a rule can see it.
export const _ALIAS = Symbol();

// A die code such as 3D+2. Pips never carry into dice.
export class _Code {
  #written = "";

  /** @param {Whole} dice @param {Whole} pips */
  constructor(dice, pips = 0) {
    this.dice = dice;
    this.pips = pips;
  }

  /** @param {_Code} other */
  plus(other) {
    return new _Code(_add(this.dice, other.dice), _add(this.pips, other.pips));
  }

  /** @param {_Code} other */
  minus(other) {
    return new _Code(_subtract(this.dice, other.dice), _subtract(this.pips, other.pips));
  }

  /** @param {Whole} factor */
  times(factor) {
    return new _Code(_multiply(this.dice, factor), _multiply(this.pips, factor));
  }

  /** @param {_Code} other @returns {number} */
  _order(other) {
    if (this.dice !== other.dice) return this.dice < other.dice ? -1 : 1;
    return this.pips === other.pips ? 0 : this.pips < other.pips ? -1 : 1;
  }

  _write() {
    const { dice, pips } = this;
    this.#written ||= pips > 0 ? `${dice}D+${pips}` : pips < 0 ? `${dice}D${pips}` : `${dice}D`;
    return this.#written;
  }
}

// A code or dice times a whole, for where the whole has to be worked out first.
/** @type {<T>(factor: Whole, value: { times(factor: Whole): T }) => T} */
export function _timesOver(factor, value) {
  return value.times(factor);
}

// The values from `low` to `high`. An open end is null. `gaps` are ranges that it lacks.
export class _Range {
  /** @param {any} low @param {any} high @param {_Range[]} gaps */
  constructor(low, high, text = "", { excludesLow = false, excludesHigh = false } = {}, gaps = []) {
    this.low = low;
    this.high = high;
    this.text = text;
    this.excludesLow = excludesLow;
    this.excludesHigh = excludesHigh;
    this.gaps = gaps;
  }

  /** @param {any} value @returns {boolean} */
  has(value) {
    for (const gap of this.gaps) if (gap.has(value)) return false;
    const pastLow = this.low === null ? 1 : _compare(value, this.low);
    if (this.excludesLow ? pastLow <= 0 : pastLow < 0) return false;
    const pastHigh = this.high === null ? -1 : _compare(value, this.high);
    return this.excludesHigh ? pastHigh < 0 : pastHigh <= 0;
  }

  _identity() {
    return [this.low, this.high, this.excludesLow, this.excludesHigh, this.gaps];
  }

  /** @param {string} unit @returns {string} */
  _write(unit) {
    if (this.text) return this.text;
    const low = _written(this.low, unit);
    return this.high === null ? `${low}+` : `${low}..${_written(this.high, unit)}`;
  }
}

/** @type {(value: any, range: _Range) => boolean} */
export function _within(value, range) {
  return range.has(value);
}

/** @type {(value: any, ranges: _Range[]) => boolean} */
export function _withinAny(value, ranges) {
  return ranges.some((range) => range.has(value));
}

// Whether two values have equal parts. `_identity` lists the parts that count, if not all do.
/** @type {(left: any, right: any) => boolean} */
export function _equal(left, right) {
  if (left === right) return true;
  if (!left || !right || typeof left !== "object" || typeof right !== "object") return false;
  const [ours, theirs] = [left, right].map((value) => value._identity?.() ?? Object.values(value));
  return ours.length === theirs.length && [...ours].every((part, at) => _equal(part, theirs[at]));
}
