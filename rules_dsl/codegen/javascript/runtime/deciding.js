// Decisions: one that the caller has supplied, or else its chooser's, or else the usual option.

import { _count, _onceEach, _roomFor } from "./items.js";
import { _without } from "./picking.js";
import { _notAllowed, _unknownName } from "./reading.js";
import { _sameData } from "./records.js";
import { _checkOptions, _isSupplied, _rolledIn, _take } from "./rolling.js";
import { _equal, Refused } from "./values.js";
import { _data, _written } from "./writing.js";

/** @import { Rolled } from "./rolling.js" */
/** @typedef {Record<string, unknown>} Known */
/** @typedef {[rolled: Rolled, known: Known, read: Function, ...details: any[]]} Context */

export const _ASKING = "whom to ask";

export const _UNASKED = Symbol();

// Checks the second argument of a rule that decides. It gives the real dice and decisions
// together, and a chooser with the path and callers so far.
/** @type {(options: any, rolls: string[], names: string[]) => Rolled} */
export function _withDecisions(options, rolls, names) {
  _checkOptions(options, rolls, true);
  const { rolled, chosen = null, chooser = null } = options;
  if (chooser !== null && typeof chooser !== "function") {
    throw _notAllowed("chooser", chooser, "a function");
  }
  if (chosen === null && chooser === null) return rolled;
  if (chosen !== null && (typeof chosen !== "object" || chosen[Symbol.iterator])) {
    throw new Refused("chosen must be a plain object, with real decisions by their names.");
  }
  const unknown = _unknownName(chosen ?? {}, names);
  if (unknown !== null) {
    const listed = names.join(", ");
    throw new Refused(`This rule has no decision named "${unknown}". Its decisions: ${listed}.`);
  }
  return { ...rolled, ...chosen, [_ASKING]: chooser && [chooser, "", []] };
}

// As `_rolledIn`, for a call that may ask the chooser. `known` is what this `rule` knows.
/** @type {(rolled: Rolled, step: string, rule: string, known: Known) => Rolled} */
export function _decidedIn(rolled, step, rule, known) {
  const own = _rolledIn(rolled, step);
  if (!rolled?.[_ASKING]) return own;
  const [chooser, path, callers] = rolled[_ASKING];
  return { ...own, [_ASKING]: [chooser, `${path}${step}.`, [...callers, [rule, known]]] };
}

// A caller's value goes by its own name or, where that is taken, as `rule.name`.
/** @type {(callers: [string, Known][], own: Known) => Known} */
export function _allKnown(callers, own) {
  let known = Object.entries(own);
  for (const [rule, values] of [...callers].reverse()) {
    const taken = new Set(known.map(([name]) => name));
    const named = Object.entries(values);
    for (const entry of named) if (taken.has(entry[0])) entry[0] = `${rule}.${entry[0]}`;
    known = [...named, ...known];
  }
  return Object.fromEntries(known.map(([name, value]) => [name, _data(value)]));
}

/** @type {(name: string, options: () => any[], usual: any, rolled: Rolled, known: Known) => any} */
export function _asked(name, options, usual, rolled, known) {
  if (_isSupplied(rolled, name)) return _take(rolled, name);
  if (!rolled?.[_ASKING]) return _UNASKED;
  const [chooser, path, callers] = rolled[_ASKING];
  // A copy for each place, so that equal records can be told apart.
  const forms = options().map((each) => (each._form ? { ..._data(each) } : _data(each)));
  const given = chooser(path + name, [...forms], _data(usual), _allKnown(callers, known));
  const at = forms.indexOf(given);
  return at < 0 ? given : { _option: at };
}

/** @type {(name: string, given: unknown, among: string) => Refused} */
export function _noOption(name, given, among) {
  const [words, shown] = [name.replaceAll("_", " "), _written(given ?? null)];
  return new Refused(`For ${words}, ${shown} is no option. Choose ${among}.`);
}

/** @type {(options: unknown[]) => string} */
export function _listedOptions(options) {
  const shown = _onceEach(options.map((option) => _written(option)));
  return `from ${shown.slice(0, 30).join(", ")}${shown.length > 30 ? ", …" : ""}`;
}

/** @type {(name: string, options: unknown[], usual: unknown) => number} */
export function _usualPlace(name, options, usual) {
  const place = options.findIndex((option) => _equal(option, usual)) + 1;
  if (place) return place;
  const [words, shown] = [name.replaceAll("_", " "), _written(usual)];
  if (!options.length) throw new Refused(`There is nothing to choose for ${words}.`);
  throw new Refused(`The usual choice for ${words} is ${shown}, which is no option here.`);
}

// What `read` gives, or else null.
/** @type {(read: () => any) => any} */
export function _unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refused) return null;
    throw error;
  }
}

// From 1. `read` reads an answer, with the `details` of its type: for a record, its place.
/** @type {(name: string, options: any[], usual: unknown, ...context: Context) => number} */
export function _chosenPlace(name, options, usual, rolled, known, read, ...details) {
  if (!rolled || !options.length) return _usualPlace(name, options, usual);
  const given = _asked(name, () => options, usual, rolled, known);
  if (given === _UNASKED) return _usualPlace(name, options, usual);
  if (given?._option >= 0) return given._option + 1;
  const byPlace = Boolean(options[0]._form);
  const answer = _unlessRefused(() => read(given, name, ...details));
  const fits = (/** @type {any} */ option, /** @type {number} */ at) =>
    byPlace ? answer === at + 1 || _sameData(given, _data(option)) : _equal(option, answer);
  const place = options.findIndex(fits) + 1;
  if (place) return place;
  const places = `by its place, from 1 to ${options.length}`;
  throw _noOption(name, answer ?? given, byPlace ? places : _listedOptions(options));
}

/** @type {<T>(name: string, options: T[], usual: T, ...context: Context) => T} */
export function _choose(name, options, usual, ...context) {
  return options[_chosenPlace(name, options, usual, ...context) - 1];
}

// Each once: the larger first, and then the higher.
/** @type {<T>(pool: T[]) => T[][]} */
export function _partsOfPool(pool) {
  const faces = _onceEach(pool);
  _roomFor(faces.reduce((all, face) => Math.min(all * (_count(pool, face) + 1), 1e9), 1));
  /** @type {any[][]} */
  let parts = [[]];
  for (const face of faces) {
    const all = Array(_count(pool, face)).fill(face);
    parts = parts.flatMap((part) => [...all.map((_, at) => [...part, ...all.slice(at)]), part]);
  }
  return parts.sort((one, other) => other.length - one.length);
}

// `read` reads a whole pool.
/** @type {(name: string, pool: any[], usual: any[], ...context: Context) => any[]} */
export function _chooseSome(name, pool, usual, rolled, known, read, ...details) {
  const given = _asked(name, () => _partsOfPool(pool), usual, rolled, known);
  if (given === _UNASKED) {
    if (_without(usual, pool).length) _usualPlace(name, [pool], usual);
    return usual;
  }
  if (given?._option >= 0) return _partsOfPool(pool)[given._option];
  const part = _unlessRefused(() => read(given, name, ...details));
  if (part && !_without(part, pool).length) return part;
  throw _noOption(name, part ?? given, pool.length ? `some of ${_written(pool)}` : "none");
}
