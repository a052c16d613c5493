// Sets and lists: making, comparing, counting and picking from them.

import { _add, _compare, _max, _min } from "./arithmetic.js";
import { _Code, _equal, _Range, Refused } from "./values.js";
import { _LITTLE_WORK, _spend, _weigh } from "./work.js";

/** @import { Exact, Whole } from "./arithmetic.js" */

/** @type {<T>(items: T[]) => T[]} */
export function _onceEach(items) {
  return [...new Set(items)];
}

// The same text for values of one type, if and only if they are equal.
/** @type {(value: any) => string} */
export function _signature(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (!value || typeof value !== "object") return String(value);
  return `[${[...(value._identity?.() ?? Object.values(value))].map(_signature)}]`;
}

/** @type {(items: unknown[] | null) => unknown[] | null} */
export function _distinct(items) {
  const seen = new Set();
  return items?.filter((item) => seen.size < seen.add(_signature(item)).size) ?? null;
}

export const _MOST_ITEMS = 10_000;

/** @type {(items: Whole) => void} */
export function _roomFor(items) {
  if (items > _MOST_ITEMS) throw new Refused("A list has at most 10,000 items.");
}

/** @type {<T>(number: Whole, item: T) => T[]} */
export function _copies(number, item) {
  if (number < 0) throw new Refused(`A list cannot have ${number} of something.`);
  _roomFor(number);
  if (number > _LITTLE_WORK) _spend(Number(number));
  return Array(Number(number)).fill(item);
}

/** @type {<T>(first: T[], second: T[]) => T[]} */
export function _joined(first, second) {
  const size = first.length + second.length;
  _roomFor(size);
  if (size > 100) _spend(Math.floor(size / 100)); // copying is far quicker than looking at each
  return [...first, ...second];
}

// By code point. `<` goes by UTF-16, which puts an emoji before some letters.
/** @type {(left: string, right: string) => number} */
export function _compareText(left, right) {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

// Members in their declared order and once each, or other values from the lowest.
/** @type {(items: any[] | null) => any[] | null} */
export function _sortedSet(items) {
  if (!items?.length) return items;
  if (typeof items[0] === "string") return [...items].sort(_compareText);
  if (items[0].terms && !items[0]._steps) {
    return [...items].sort((left, right) => _compareText(left._write(), right._write()));
  }
  return (items[0]._steps ? _onceEach(items) : [...items]).sort(_compare);
}

/** @type {(value: unknown, items: unknown[]) => boolean} */
export function _among(value, items) {
  return items.some((item) => _equal(item, value));
}

/** @type {(left: unknown[] | null, right: unknown[] | null) => boolean} */
export function _sameItems(left, right) {
  if (!left || !right) return left === right;
  const [ours, theirs] = [new Set(left.map(_signature)), new Set(right.map(_signature))];
  return ours.size === theirs.size && [...ours].every((key) => theirs.has(key));
}

/** @type {(left: unknown[] | null, right: unknown[] | null) => boolean} */
export function _sameFaces(left, right) {
  return _equal(left && [...left].sort(_compare), right && [...right].sort(_compare));
}

// `test` is a value, a range, or a list of either.
/** @type {(value: unknown, test: unknown) => boolean} */
export function _matches(value, test) {
  if (Array.isArray(test)) {
    _weigh(test);
    return test.some((part) => _matches(value, part));
  }
  return test instanceof _Range ? value !== null && test.has(value) : _equal(value, test);
}

/** @type {(items: unknown[], test: unknown) => number} */
export function _count(items, test) {
  return items.filter((item) => _matches(item, test)).length;
}

/** @type {(numbers: Exact[]) => any} */
export function _sum(numbers) {
  /** @type {Exact} */
  let sum = 0;
  for (let at = 0; at < numbers.length; at++) sum = _add(sum, numbers[at]);
  return sum;
}

/** @type {(codes: _Code[]) => _Code} */
export function _sumOfCodes(codes) {
  return codes.reduce((sum, code) => sum.plus(code), new _Code(0));
}

/** @type {<T>(items: T[]) => T[]} */
export function _some(items) {
  if (!items.length) throw new Refused("An empty set has no highest or lowest.");
  return items;
}

/** @type {<T>(items: T[]) => T} */
export function _largest(items) {
  return _some(items).reduce(_max);
}

/** @type {<T>(items: T[]) => T} */
export function _smallest(items) {
  return _some(items).reduce(_min);
}
