// Exact arithmetic. A whole is a plain number as far as that is exact, and a bigint only beyond, so
// each has one form, and `===` and `<` work on wholes. No result is ever −0.

import { Refused } from "./values.js";
import { _plain } from "./writing.js";

/** @typedef {number | bigint} Whole */
/** @typedef {Whole | _Fraction} Exact */

// A number that is not whole, in lowest terms and with its sign on top.
export class _Fraction {
  /** @param {Whole} top @param {Whole} bottom */
  constructor(top, bottom) {
    this.top = top;
    this.bottom = bottom;
  }

  get _isFraction() {
    return true;
  }

  // As a decimal, if that ends.
  /** @param {string} unit */
  _write(unit) {
    const [size, bottom] = [BigInt(_abs(this.top)), BigInt(this.bottom)];
    const places = bottom.toString(2).length;
    const scaled = size * 10n ** BigInt(places);
    if (scaled % bottom) return `${this.top}/${bottom}${unit}`;
    const digits = String(scaled / bottom).padStart(places + 1, "0");
    const decimals = digits.slice(-places).replace(/0+$/, "");
    return `${this.top < 0 ? "-" : ""}${digits.slice(0, -places)}.${decimals}${unit}`;
  }
}

/** @type {(big: bigint) => Whole} */
export function _whole(big) {
  const number = Number(big);
  return Number.isSafeInteger(number) ? number : big;
}

/** @type {(number: Exact) => Whole} */
export function _top(number) {
  return typeof number === "object" ? number.top : number;
}

/** @type {(number: Exact) => Whole} */
export function _bottom(number) {
  return typeof number === "object" ? number.bottom : 1;
}

// One whole over another that is not zero.
/** @type {(top: Whole, bottom: Whole) => Exact} */
export function _ratio(top, bottom) {
  if (typeof top !== "number" || typeof bottom !== "number") {
    return _bigRatio(BigInt(top), BigInt(bottom));
  }
  if (top % bottom === 0) return top / bottom + 0;
  let shared = Math.abs(bottom);
  for (let rest = Math.abs(top) % shared; rest; ) {
    const next = shared % rest;
    shared = rest;
    rest = next;
  }
  if (bottom < 0) shared = -shared;
  return new _Fraction(top / shared, bottom / shared);
}

/** @type {(top: bigint, bottom: bigint) => Exact} */
export function _bigRatio(top, bottom) {
  let [shared, rest] = [bottom, top % bottom];
  while (rest) [shared, rest] = [rest, shared % rest];
  if (shared < 0 !== bottom < 0) shared = -shared;
  const above = _whole(top / shared);
  return shared === bottom ? above : new _Fraction(above, _whole(bottom / shared));
}

/** @type {(left: Exact, right: Exact) => any} */
export function _add(left, right) {
  if (typeof left === "number" && typeof right === "number") {
    const sum = left + right;
    if (Number.isSafeInteger(sum)) return sum;
  }
  return _addExactly(left, right);
}

/** @type {(left: Exact, right: Exact) => any} */
export function _subtract(left, right) {
  if (typeof left === "number" && typeof right === "number") {
    const rest = left - right;
    if (Number.isSafeInteger(rest)) return rest;
  }
  return _addExactly(left, _negate(right));
}

/** @type {(left: Exact, right: Exact) => Exact} */
export function _addExactly(left, right) {
  if (typeof left !== "object" && typeof right !== "object") {
    return _whole(BigInt(left) + BigInt(right));
  }
  const top = _add(_multiply(_top(left), _bottom(right)), _multiply(_top(right), _bottom(left)));
  return _ratio(top, _multiply(_bottom(left), _bottom(right)));
}

/** @type {(number: Exact) => any} */
export function _negate(number) {
  if (typeof number === "number") return 0 - number;
  return typeof number === "bigint" ? -number : new _Fraction(-number.top, number.bottom);
}

/** @type {(left: Exact, right: Exact) => any} */
export function _multiply(left, right) {
  if (typeof left === "number" && typeof right === "number") {
    const product = left * right;
    if (Number.isSafeInteger(product)) return product + 0;
  }
  return _multiplyExactly(left, right);
}

/** @type {(left: Exact, right: Exact) => Exact} */
export function _multiplyExactly(left, right) {
  if (right === 1) return left;
  if (typeof left === "number" && typeof right === "object") {
    return _ratio(_multiply(left, right.top), right.bottom);
  }
  if (typeof left !== "object" && typeof right !== "object") {
    return _whole(BigInt(left) * BigInt(right));
  }
  return _ratio(_multiply(_top(left), _top(right)), _multiply(_bottom(left), _bottom(right)));
}

/** @type {(dividend: Exact, divisor: Exact) => Exact} */
export function _divide(dividend, divisor) {
  if (divisor === 0) throw new Refused("A number cannot be divided by zero.");
  const top = _multiply(_top(dividend), _bottom(divisor));
  return _ratio(top, _multiply(_bottom(dividend), _top(divisor)));
}

/** @type {(dividend: Exact, divisor: Exact) => Whole} */
export function _divideDown(dividend, divisor) {
  return _floor(_divide(dividend, divisor));
}

// Unlike `%`, this has the sign of the divisor.
/** @type {(dividend: Exact, divisor: Exact) => Exact} */
export function _modulo(dividend, divisor) {
  return _subtract(dividend, _multiply(divisor, _divideDown(dividend, divisor)));
}

/** @type {(amount: Exact, points: Exact) => Exact} */
export function _percentOf(amount, points) {
  const product = _multiply(amount, points);
  return _ratio(_top(product), _multiply(_bottom(product), 100));
}

/** @type {(number: Exact) => Whole} */
export function _floor(number) {
  if (typeof number !== "object") return number;
  const { top, bottom } = number;
  if (typeof top === "number" && typeof bottom === "number") return Math.floor(top / bottom);
  return _whole(BigInt(top) / BigInt(bottom) - (top < 0 ? 1n : 0n));
}

/** @type {(number: Exact) => Whole} */
export function _ceil(number) {
  return _negate(_floor(_negate(number)));
}

// Halves round away from zero, and not upward as in `Math.round`.
/** @type {(number: Exact) => Whole} */
export function _round(number) {
  const size = _floor(_add(_abs(number), new _Fraction(1, 2)));
  return _top(number) < 0 ? _negate(size) : size;
}

/** @type {(number: Exact) => any} */
export function _abs(number) {
  return _top(number) < 0 ? _negate(number) : number;
}

// Below zero if `left` is less, and above if it is more. For numbers, codes and steps.
/** @type {(left: any, right: any) => number} */
export function _compare(left, right) {
  if (typeof left === "number" && typeof right === "number") return left - right;
  return left._order ? left._order(right) : _compareExactly(left, right);
}

/** @type {(left: Exact, right: Exact) => number} */
export function _compareExactly(left, right) {
  if (typeof left !== "object" && typeof right !== "object") {
    return left < right ? -1 : left > right ? 1 : 0;
  }
  return _compare(_multiply(_top(left), _bottom(right)), _multiply(_top(right), _bottom(left)));
}

/** @type {<T>(left: T, right: T) => T} */
export function _min(left, right) {
  return _compare(left, right) <= 0 ? left : right;
}

/** @type {<T>(left: T, right: T) => T} */
export function _max(left, right) {
  return _compare(left, right) >= 0 ? left : right;
}

/** @type {<T>(low: T, value: T, high: T) => boolean} */
export function _between(low, value, high) {
  return _compare(low, value) <= 0 && _compare(value, high) <= 0;
}

/** @type {<T>(value: T, low: T, high: T) => T} */
export function _clamp(value, low, high) {
  if (_compare(low, high) > 0) {
    throw new Refused(`Nothing can be both at least ${_plain(low)} and at most ${_plain(high)}.`);
  }
  return _min(_max(value, low), high);
}
