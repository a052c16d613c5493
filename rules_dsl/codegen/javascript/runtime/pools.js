// Throwing a pool or one die of members, and checking the faces that real dice showed.

import { _add, _multiply } from "./arithmetic.js";
import { _amongFaces, _Dice, _explodingFaces, _writtenFaces } from "./dice.js";
import { _highestFirst, _inDeclaredOrder } from "./picking.js";
import { _listed, _notAllowed, _readMember, _readWhole, _unbracketed } from "./reading.js";
import { _readList } from "./records.js";
import {
  _checked,
  _faces,
  _isSupplied,
  _lowestAndHighest,
  _MOST_EXPLOSIONS,
  _several,
  _take,
} from "./rolling.js";
import { _equal, Refused } from "./values.js";

/** @import { Whole } from "./arithmetic.js" */
/** @import { Term } from "./dice.js" */
/** @import { _Member, NamedSet } from "./members.js" */
/** @import { Random, Rolled } from "./rolling.js" */
/** @import { _Allowance } from "./work.js" */

// The dice of a pool, with one term for each kind.
/** @type {(dice: _Dice) => Term[]} */
export function _poolTerms(dice) {
  /** @type {Term[]} */
  const kinds = [];
  for (const term of _checked(dice).terms) {
    const kind = kinds.find((other) => _equal({ ...other, number: term.number }, term));
    if (kind) kind.number = _add(kind.number, term.number);
    else kinds.push({ ...term });
  }
  const isPlain = kinds.every(({ keep, drop, times }) => !keep && !drop && times === 1);
  if (dice.modifier || !kinds.length || !isPlain) {
    throw new Refused(`A pool is dice with nothing added or dropped, unlike ${dice._write()}.`);
  }
  return kinds;
}

/** @type {(given: unknown, name: string, read: Function, ...details: any[]) => unknown[]} */
export function _readPool(given, name, read, ...details) {
  return _highestFirst(_readList(given, name, read, ...details));
}

/** @type {(given: unknown, name: string, read: Function, ...details: any[]) => unknown[]} */
export function _readPoolOfChoice(given, name, read, ...details) {
  return _inDeclaredOrder(_readList(given, name, read, ...details));
}

/** @type {(dice: _Dice, name: string, rolled: Rolled, random: Random) => Whole[]} */
export function _pool(dice, name, rolled, random) {
  const kinds = _poolTerms(dice);
  if (!_isSupplied(rolled, name)) return dice.terms.flatMap((term) => _faces(term, random));
  let given = _take(rolled, name);
  if (typeof given === "string") given = _unbracketed(given).match(/[^\s,]+/g) ?? [];
  const faces = _listed(given).map((face) => _readWhole(face, name));
  if (kinds.length > 1 || kinds[0].shows.length || kinds[0].each) _checkMixed(dice, faces, name);
  else _checkFaces(kinds[0], faces, name);
  return faces;
}

/** @type {(set: NamedSet, dice: _Dice, name: string, rolled: Rolled, random: Random) => any[]} */
export function _poolOf(set, dice, name, rolled, random) {
  if (!_isSupplied(rolled, name)) return _checked(dice).terms.flatMap((t) => _faces(t, random));
  const faces = _readList(_take(rolled, name), name, _readMember, set);
  _checkMixed(dice, faces, name);
  return faces;
}

/** @type {(set: NamedSet, die: _Dice, name: string, rolled: Rolled, random: Random) => _Member} */
export function _rollFace(set, die, name, rolled, random) {
  if (!_isSupplied(rolled, name)) return _faces(die.terms[0], random)[0];
  const face = _readMember(_take(rolled, name), name, set);
  if (!die.terms[0].shows.includes(face))
    throw _notAllowed(name, face, `a face of ${die._write()}`);
  return face;
}

// The real totals for a pool of calls of a rule.
/** @type {(number: Whole, rolled: Rolled, name: string) => Whole[]} */
export function _suppliedTotals(number, rolled, name) {
  return _pool(_several(number, new _Dice([])), name, rolled, null);
}

// Counts a round for each call that such a pool makes.
/** @type {(number: Whole, allowance: _Allowance, total: () => Whole) => Whole[]} */
export function _totals(number, allowance, total) {
  return Array.from({ length: Number(_several(number, new _Dice([])).terms[0].number) }, () => {
    allowance.countRound();
    return total();
  });
}

/** @type {(term: Term) => Whole[]} */
export function _ends(term) {
  const [low, high] = _lowestAndHighest(term);
  return [low, term.compounds ? _multiply(high, _MOST_EXPLOSIONS + 1) : high];
}

/** @type {(term: Term, faces: Whole[], name: string) => void} */
export function _checkFaces(term, faces, name) {
  const [low, high] = _ends(term);
  const exploding = term.compounds ? [] : _explodingFaces(term);
  const number = Number(term.number);
  const extra = faces.length - number;
  // Every exploding face adds a die, except the last face of a die that has hit the limit.
  const stopped = faces.filter((face) => _amongFaces(face, exploding)).length - extra;
  const isPossible = stopped >= 0 && stopped <= number && stopped * _MOST_EXPLOSIONS <= extra;
  if (!isPossible || extra > number * _MOST_EXPLOSIONS) {
    const more = exploding.length ? ` and one more for each ${_writtenFaces(exploding)}` : "";
    throw _notAllowed(name, faces, `the faces of ${number} dice${more}`);
  }
  if (faces.some((face) => face < low || face > high)) {
    throw _notAllowed(name, faces, `faces from ${low} to ${high}`);
  }
}

// Each die must end on one of the faces, in any order, and any others must have exploded.
/** @type {(dice: _Dice, faces: any[], name: string) => void} */
export function _checkMixed(dice, faces, name) {
  const kinds = _poolTerms(dice);
  const exploding = kinds.filter((k) => k.number && !k.compounds).flatMap(_explodingFaces);
  const room = kinds.map((kind) => Number(kind.number));
  const number = room.reduce((sum, more) => sum + more);
  const extra = faces.length - number;
  /** @type {(face: any, place: number) => boolean} */
  const fits = (face, place) => {
    const term = kinds[place];
    if (!term) return _amongFaces(face, exploding);
    // A total is taken on trust.
    if (term.each || term.shows.length) return !term.shows.length || term.shows.includes(face);
    const mayEnd = term.compounds || extra >= _MOST_EXPLOSIONS;
    const [low, high] = _ends(term);
    return low <= face && face <= high && (mayEnd || !_amongFaces(face, _explodingFaces(term)));
  };
  if (extra < 0 || !_canPlace(faces, [...room, extra], fits)) {
    const areTotals = kinds.length === 1 && kinds[0].each;
    throw _notAllowed(
      name,
      faces,
      areTotals ? `${number} totals` : `the faces of ${dice._write()}`,
    );
  }
}

// Bipartite matching, by augmenting paths. Each place has room for so many faces.
/** @type {(faces: any[], room: number[], fits: (face: any, place: number) => boolean) => boolean} */
export function _canPlace(faces, room, fits) {
  /** @type {any[][]} */
  const held = room.map(() => []);
  /** @type {(face: any, tried: Set<number>) => boolean} */
  const settle = (face, tried) => {
    const places = [...room.keys()].filter((place) => !tried.has(place) && fits(face, place));
    const free = places.find((place) => held[place].length < room[place]);
    if (free !== undefined) return held[free].push(face) > 0;
    for (const place of places) tried.add(place);
    return places.some((place) => {
      const moved = [...new Set(held[place])].find((other) => settle(other, tried));
      if (moved !== undefined) held[place][held[place].indexOf(moved)] = face;
      return moved !== undefined;
    });
  };
  return faces.every((face) => settle(face, new Set()));
}
