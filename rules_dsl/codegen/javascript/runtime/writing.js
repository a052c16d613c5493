// Values in their written and JSON forms.

import { _abs, _round } from "./arithmetic.js";
import { Refused } from "./values.js";

/** @import { _Fraction, Exact, Whole } from "./arithmetic.js" */
/** @import { NamedSet } from "./members.js" */

// A value as a rule file would spell it. `unit` follows each number.
/** @type {(value: any, unit?: string) => string} */
export function _written(value, unit = "") {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" || typeof value === "bigint") return `${value}${unit}`;
  if (Array.isArray(value)) return value.map((item) => _written(item, unit)).join(", ") || "none";
  if (typeof value === "object") return value._write?.(unit) ?? "an object";
  return String(value);
}

// The same, but a fraction is never a decimal.
/** @type {(value: any) => string} */
export function _plain(value) {
  return value._isFraction ? `${value.top}/${value.bottom}` : _written(value);
}

/** @type {(whole: Whole) => number} */
export function _safe(whole) {
  if (typeof whole === "number") return whole;
  throw new Refused(`${whole} is too large for a JavaScript number to hold exactly.`);
}

/** @type {(fraction: _Fraction, large: (whole: Whole) => Whole) => Whole} */
export function _nearestDouble(fraction, large) {
  const { top, bottom } = fraction;
  if (typeof top === "number" && typeof bottom === "number") return top / bottom;
  // No two doubles part ways beyond this many decimals. A last 1 stands for any rest.
  const scaled = BigInt(_abs(top)) * 10n ** 1100n;
  const size = Number(`${scaled / BigInt(bottom)}${scaled % BigInt(bottom) ? 1 : 0}e-1101`);
  return size >= 1e300 ? large(_round(fraction)) : top < 0 ? -size : size;
}

/** @type {(number: Exact | null) => number | null} */
export function _jsonNumber(number) {
  if (typeof number === "number" || number === null) return number;
  return typeof number === "bigint" ? _safe(number) : Number(_nearestDouble(number, _safe));
}

// A value as JSON has it. `large` decides what becomes of a whole past 2^53.
/** @type {(value: any, large?: (whole: Whole) => Whole) => any} */
export function _json(value, large = _safe) {
  if (typeof value === "bigint") return large(value);
  if (value === null || typeof value !== "object") return value;
  if (value._isFraction) return _nearestDouble(value, large);
  if (value._form) return value._form(large);
  if (value._write) return value._write("");
  if (Array.isArray(value)) return value.map((item) => _json(item, large));
  const parts = Object.entries(value).map(([name, part]) => _parts(name, part, large));
  return Object.assign({}, ...parts);
}

// One output in JSON form. A row or a result has a key for each of its parts, named with a dot.
// A record stays in one piece.
/** @type {(name: string, value: any, large?: (whole: Whole) => Whole) => object} */
export function _parts(name, value, large = _safe) {
  const form = _json(value, large);
  const hasParts = form !== null && typeof form === "object" && !Array.isArray(form);
  if (!hasParts || value._form) return { [name]: form };
  return Object.fromEntries(Object.entries(form).map(([part, item]) => [`${name}.${part}`, item]));
}

/** @type {(form: any) => any} */
export function _frozen(form) {
  if (form === null || typeof form !== "object") return form;
  Object.values(form).forEach(_frozen);
  return Object.freeze(form);
}

// A value as frozen data, in which a whole past 2^53 is a bigint.
/** @type {(value: unknown) => any} */
export function _data(value) {
  return _frozen(_json(value, (whole) => whole));
}

/** @type {(set: NamedSet) => any} */
export function _setData(set) {
  const members = set._members.map(({ _name, _rank, _steps, ...cells }) => ({
    name: _name,
    cells: _data(cells),
  }));
  return _frozen(members);
}
