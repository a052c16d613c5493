// Inputs, given in their JSON form or their written form. A default is given as it is held.

import { _multiply, _whole } from "./arithmetic.js";
import { _Dice } from "./dice.js";
import { _sortedSet } from "./items.js";
import { _bareKey, _Member, _memberKey, _withNamesWhole } from "./members.js";
import {
  _commaParts,
  _decimal,
  _folded,
  _parseCode,
  _parseDice,
  _parseNumber,
  _plainTypography,
} from "./notation.js";
import { _Code, _withinAny, Refused } from "./values.js";
import { _written } from "./writing.js";

/** @import { Exact, Whole } from "./arithmetic.js" */
/** @import { NamedSet } from "./members.js" */
/** @import { _Range } from "./values.js" */
/** @typedef {[string, Exact][]} Units */

// A misspelled input must not pass for one that is left out.
/** @type {(inputs: any, known: string[], callee: string) => void} */
export function _checkInputs(inputs, known, callee) {
  if (inputs === null || typeof inputs !== "object" || Array.isArray(inputs)) {
    throw new Refused(`${callee} takes one object, with its inputs by name.`);
  }
  const unknown = _unknownName(inputs, known);
  if (unknown !== null) {
    const takes = known.length ? `Its inputs: ${known.join(", ")}` : "It takes none";
    throw new Refused(`${callee} has no input named "${unknown}". ${takes}.`);
  }
}

// Names tend to come in their known order, so each search goes on from the last.
/** @type {(given: object, known: string[]) => string | null} */
export function _unknownName(given, known) {
  let at = 0;
  for (const name in given) {
    while (at < known.length && known[at] !== name) at++;
    if (at === known.length) at = known.indexOf(name);
    if (at < 0) return name;
  }
  return null;
}

// Without what every object inherits, such as `constructor`.
/** @type {(inputs: object) => any} */
export function _ownParts(inputs) {
  return Object.assign(Object.create(null), inputs);
}

/** @type {(name: string, given: unknown, allowed: string, unit?: string) => Refused} */
export function _notAllowed(name, given, allowed, unit = "") {
  if (given === undefined) return new Refused(`${name} is missing. It must be ${allowed}.`);
  const shown = typeof given === "string" ? `"${given}"` : _written(given, unit);
  return new Refused(`${name} must be ${allowed}, not ${shown}.`);
}

/** @type {<T>(name: string, given: T, ranges: _Range[], words: string, unit: string) => T} */
export function _allowed(name, given, ranges, words, unit) {
  const values = Array.isArray(given) ? given : [given];
  if (given !== null && !values.every((value) => _withinAny(value, ranges))) {
    throw _notAllowed(name, given, words, unit);
  }
  return given;
}

// Whether this is none, or spells it. A member that is called None keeps its name.
/** @type {(given: unknown, set?: NamedSet) => boolean} */
export function _meansNone(given, set) {
  return typeof given === "string" ? _spellsNone(given, set) : given === null;
}

/** @type {(given: string, set?: NamedSet) => boolean} */
export function _spellsNone(given, set) {
  if (set?._byName.has(given)) return false;
  const word = _plainTypography(given).toLowerCase();
  const isMember = set?._members.some((member) => member._name.toLowerCase() === word);
  return ["", "-", "none"].includes(word) && !isMember;
}

// Whether either unit is the other's plural. `ms` is not that of `m`.
/** @type {(one: string, other: string) => boolean} */
export function _isPlural(one, other) {
  const [short, long] = [one, other].map(_folded).sort((a, b) => a.length - b.length);
  return [...short].length > 1 && (long === `${short}s` || long === `${short}es`);
}

// A number with decimals means the decimal that it prints as.
/** @type {(given: any, name: string, units: Units) => Exact | null} */
export function _exact(given, name, units) {
  if (typeof given === "bigint") return _whole(given);
  if (Number.isInteger(given)) {
    const advice = "Give it as text or as a bigint.";
    throw new Refused(`${name} is too large for a JavaScript number to hold exactly. ${advice}`);
  }
  if (Number.isFinite(given)) return _decimal(String(given));
  if (typeof given !== "string") return given?._isFraction ? given : null;
  const parsed = _parseNumber(_plainTypography(given));
  if (!parsed) return null;
  const [amount, unit] = parsed;
  if (!unit) return amount;
  let alike = units.filter(([known]) => _folded(known) === _folded(unit));
  if (!alike.length) alike = units.filter(([known]) => _isPlural(known, unit));
  const found = alike.length === 1 ? alike[0] : alike.find(([known]) => known === unit);
  return found ? _multiply(amount, found[1]) : null;
}

/** @type {(given: any, name: string) => Whole} */
export function _readWhole(given, name) {
  if (Number.isSafeInteger(given)) return given + 0;
  const number = _exact(given, name, []);
  if (typeof number === "object") throw _notAllowed(name, given, "a whole number");
  return number;
}

/** @type {Units} */
export const _PERCENT = [["%", 1]];

/** @type {(given: any, name: string, units?: Units) => Exact} */
export function _readNumber(given, name, units = []) {
  if (Number.isSafeInteger(given)) return given + 0;
  const number = _exact(given, name, units);
  if (number !== null) return number;
  const measured = units.length ? ` in ${units.map(([unit]) => unit).join(" or ")}` : "";
  throw _notAllowed(name, given, `a number${measured}`);
}

/** @type {(given: unknown, name: string) => boolean} */
export function _readFlag(given, name) {
  if (typeof given === "boolean") return given;
  const word = typeof given === "string" ? given.trim().toLowerCase() : "";
  if (!["yes", "true", "no", "false"].includes(word)) throw _notAllowed(name, given, "yes or no");
  return word === "yes" || word === "true";
}

/** @type {(given: unknown, name: string) => string} */
export function _readText(given, name) {
  if (typeof given !== "string") throw _notAllowed(name, given, "text");
  return given;
}

// From 0D to 9D+9, so that `5D+2` is number 52.
export const _SHORT_CODES = Array.from(
  { length: 100 },
  (_, n) => new _Code(Math.floor(n / 10), n % 10),
);

// Most codes are short, and need no pattern.
/** @type {(given: unknown, name: string) => _Code} */
export function _readCode(given, name) {
  if (typeof given === "string" && given[1] === "D") {
    const dice = given.charCodeAt(0) - 48;
    const hasPips = given.length === 4 && given[2] === "+";
    const pips = hasPips ? given.charCodeAt(3) - 48 : given.length === 2 ? 0 : -1;
    if (dice >= 0 && dice <= 9 && pips >= 0 && pips <= 9) return _SHORT_CODES[dice * 10 + pips];
  }
  return _readOtherCode(given, name);
}

/** @type {(given: unknown, name: string) => _Code} */
export function _readOtherCode(given, name) {
  const code = typeof given === "string" ? _parseCode(_plainTypography(given)) : given;
  if (code instanceof _Code) return code;
  throw _notAllowed(name, given, "a die code such as 3D or 3D+2");
}

/** @type {(given: unknown, name: string) => _Dice} */
export function _readDice(given, name) {
  if (given instanceof _Dice) return given;
  const isWritten = ["string", "number", "bigint"].includes(typeof given);
  const dice = isWritten ? _parseDice(_plainTypography(String(given))) : null;
  if (dice && !dice.terms.some((term) => term.sides === 66 || term.mark === "%")) return dice;
  throw _notAllowed(name, given, "dice such as 2d6+1 (d100 for d%, d6*10+d6 for d66)");
}

/** @type {(given: unknown, name: string, set: NamedSet) => _Member} */
export function _readMember(given, name, set) {
  return set._byName.get(given) ?? _findMember(given, name, set);
}

/** @type {(given: unknown, name: string, set: NamedSet) => _Member} */
export function _findMember(given, name, set) {
  if (given instanceof _Member && given._steps === set._members) return given;
  if (typeof given === "string" || typeof given === "bigint" || Number.isInteger(given)) {
    const key = _memberKey(String(given));
    const found = set._members.find((member) => _memberKey(member._name) === key);
    if (found) return found;
    const alike = set._members.filter((member) => _bareKey(member._name) === key);
    if (alike.length === 1) return alike[0];
  }
  throw _notAllowed(name, given, _oneOf([...set._byName.keys()]));
}

/** @type {(names: unknown[]) => string} */
export function _oneOf(names) {
  return `one of ${(names.length <= 30 ? names : [...names.slice(0, 30), "…"]).join(", ")}`;
}

/** @type {(text: string) => string} */
export function _unbracketed(text) {
  return text.replace(/^[[\] ]+|[[\] ]+$/g, "");
}

/** @type {(given: any) => unknown[]} */
export function _listed(given) {
  return given?.[Symbol.iterator] ? [...given] : [given];
}

// The items of a collection, or of text with commas. A member counts once.
/** @type {(given: unknown, name: string, read: Function, ...details: any[]) => any[] | null} */
export function _readSet(given, name, read, ...details) {
  let items = given;
  if (typeof given === "string") {
    const text = given.trim().replace(/^\[/, "").replace(/\]$/, "");
    const set = details[0]?._members && details[0];
    // Words need not close their parentheses, but `reroll(2d6, 1)` is one item.
    const parts = set || read === _readText ? text.split(",") : _commaParts(text);
    items = _meansNone(text, set) ? [] : _withNamesWhole(parts, set ? [...set._byName.keys()] : []);
  }
  return _sortedSet(_listed(items).map((item) => read(item, name, ...details)));
}
