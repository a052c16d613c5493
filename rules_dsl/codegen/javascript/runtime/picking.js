// The items of a list or a pool: by their place, from 1, and taken together.

import { _add, _compare, _subtract } from "./arithmetic.js";
import { _roomFor, _signature, _sum } from "./items.js";
import { _ALIAS, Refused } from "./values.js";
import { _spend } from "./work.js";

/** @import { Exact, Whole } from "./arithmetic.js" */

/** @type {<T>(items: T[]) => T[]} */
export function _highestFirst(items) {
  return [...items].sort((left, right) => _compare(right, left));
}

/** @type {<T>(members: T[]) => T[]} */
export function _inDeclaredOrder(members) {
  return [...members].sort(_compare);
}

/** @type {(low: Whole, high: Whole) => Whole[]} */
export function _wholes(low, high) {
  const length = _add(_subtract(high, low), 1);
  _roomFor(length);
  return Array.from({ length: Math.max(Number(length), 0) }, (_, at) => _add(low, at));
}

// Counts the work of going through these for each item of another list.
/** @type {<T>(items: T[]) => T[]} */
export function _weighed(items) {
  _spend(items.length + 1);
  return items;
}

/** @type {<T>(items: T[], place: Whole) => T} */
export function _item(items, place) {
  if (place < 1 || place > items.length) throw new Refused(`There is no item at place ${place}.`);
  return items[Number(place) - 1];
}

/** @type {<T>(items: T[], place: Whole) => T | null} */
export function _itemIfAny(items, place) {
  return items[Number(place) - 1] ?? null;
}

/** @type {<T>(items: T[], place: Whole, item: T) => T[]} */
export function _withItem(items, place, item) {
  _item(items, place);
  const changed = items.slice();
  changed[Number(place) - 1] = item;
  return changed;
}

/** @type {<T>(items: T[], number: Whole) => T[]} */
export function _first(items, number) {
  return number > 0 ? items.slice(0, Number(number)) : [];
}

/** @type {<T>(items: T[], number: Whole) => T[]} */
export function _last(items, number) {
  return number > 0 ? items.slice(-Number(number)) : [];
}

// How often each item occurs, by its signature.
/** @type {(items: unknown[], keyOf?: (item: unknown) => string) => Map<string, number>} */
export function _tally(items, keyOf = _signature) {
  const times = new Map();
  for (const key of items.map(keyOf)) times.set(key, (times.get(key) ?? 0) + 1);
  return times;
}

/** @type {<T>(items: T[], others: unknown[], keyOf: (item: any) => string) => T[]} */
export function _lessByKey(items, others, keyOf) {
  const owed = _tally(others, keyOf);
  return items.filter((item) => {
    const key = keyOf(item);
    const times = owed.get(key);
    if (times) owed.set(key, times - 1);
    return !times;
  });
}

// The items, less the first equal one for each of the others.
/** @type {<T>(items: T[], others: unknown[]) => T[]} */
export function _without(items, others) {
  const left = _lessByKey(items, others, _signature);
  if (!Object(items[0])._form || !items.some((item) => Object(item)[_ALIAS])) return left;
  // Equal records may have different aliases, and the one that was taken must not be what stays.
  const spare = new Map(left.map((item) => [_signature(item), items.slice(0, 0)]));
  const rest = _lessByKey(items, others, (item) => `${item[_ALIAS]?.member} ${_signature(item)}`);
  for (const item of rest) spare.get(_signature(item))?.push(item);
  left.reverse();
  return left.map((item) => spare.get(_signature(item))?.pop() ?? item).reverse();
}

/** @type {(fits: unknown[]) => number[]} */
export function _places(fits) {
  const places = [];
  for (let at = 0; at < fits.length; at++) if (fits[at]) places.push(at + 1);
  return places;
}

// The places in the order of their keys. Equals keep their order.
/** @type {(keys: unknown[], way?: number) => number[]} */
export function _placesByLowest(keys, way = 1) {
  return keys.map((_, at) => at + 1).sort((a, b) => way * _compare(keys[a - 1], keys[b - 1]));
}

/** @type {(keys: unknown[]) => number[]} */
export function _placesByHighest(keys) {
  return _placesByLowest(keys, -1);
}

// The first place with the lowest key, or 0. An item that does not fit has no key.
/** @type {(keys: unknown[], way?: number) => number} */
export function _placeOfLowest(keys, way = 1) {
  let place = 0;
  for (let at = 0; at < keys.length; at++) {
    if (keys[at] === null) continue;
    if (!place || way * _compare(keys[at], keys[place - 1]) < 0) place = at + 1;
  }
  return place;
}

/** @type {(keys: unknown[]) => number} */
export function _placeOfHighest(keys) {
  return _placeOfLowest(keys, -1);
}

/** @type {(items: unknown[]) => number[]} */
export function _groups(items) {
  return _highestFirst([..._tally(items).values()]);
}

/** @type {(items: any[]) => number} */
export function _longestRun(items) {
  const held = [...new Set(items.map((item) => item._rank ?? item))].sort(_compare);
  let [run, longest] = [0, 0];
  for (const [at, value] of held.entries()) {
    run = at && _add(held[at - 1], 1) === value ? run + 1 : 1;
    longest = Math.max(longest, run);
  }
  return longest;
}

/** @type {(ours: unknown[], theirs: unknown[]) => number} */
export function _wins(ours, theirs) {
  const others = _highestFirst(theirs);
  const paired = _highestFirst(ours).slice(0, others.length);
  return paired.filter((one, at) => _compare(one, others[at]) > 0).length;
}

/** @type {(faces: Exact[], number?: Whole) => Exact} */
export function _best(faces, number = 1) {
  if (!faces.length || number < 0) throw new Refused("There are no dice to take the highest of.");
  return _sum(_first(_highestFirst(faces), number));
}

/** @type {(faces: Exact[], number?: Whole) => Exact} */
export function _worst(faces, number = 1) {
  if (!faces.length || number < 0) throw new Refused("There are no dice to take the lowest of.");
  return _sum(_last(_highestFirst(faces), number));
}

/** @type {(faces: Exact[], number: Whole) => Exact | null} */
export function _bestIfAny(faces, number) {
  return faces.length && number >= 0 ? _best(faces, number) : null;
}

/** @type {(faces: Exact[], number: Whole) => Exact | null} */
export function _worstIfAny(faces, number) {
  return faces.length && number >= 0 ? _worst(faces, number) : null;
}
