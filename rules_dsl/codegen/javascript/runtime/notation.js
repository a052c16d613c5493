// Numbers, codes and dice as people write them. Each reader gives null for anything else.

import { _add, _bigRatio, _negate } from "./arithmetic.js";
import { _changedDice, _Dice, _term } from "./dice.js";
import { _Code } from "./values.js";

/** @import { Exact } from "./arithmetic.js" */
/** @import { Runs } from "./dice.js" */

// Pasted dashes, signs and spaces as their keyboard forms.
/** @type {(text: string) => string} */
export function _plainTypography(text) {
  const signs = text.replace(/[‐‑‒–—−]/g, "-").replaceAll("×", "*");
  const spaced = signs.replace(/[÷⁄]/g, "/").replace(/[\s\u0085\u200b]+/g, " ");
  return spaced.trim();
}

// Text without letter case, so that ß matches SS and ς matches Σ, but ı does not match i.
/** @type {(text: string) => string} */
export function _folded(text) {
  return text.replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase().toLowerCase());
}

// `12`, `3/4`, `1.25` or `1e-7`, exactly.
/** @type {(digits: string) => Exact} */
export function _decimal(digits) {
  const [top, bottom = "1"] = digits.split("/");
  const [figures, exponent = "0"] = top.split("e");
  const [before, after = ""] = figures.split(".");
  const places = BigInt(after.length - Number(exponent));
  return _bigRatio(BigInt(before + after), BigInt(bottom) * 10n ** places);
}

export const _NUMBER = new RegExp(
  "^(?:[*xX] ?)?([+-]?) ?" +
    "((?:\\d+ )?\\d+/0*[1-9]\\d*|(?:\\d+ ?)?[¼-¾⅐-⅞]" +
    "|(?:[1-9]\\d{0,2}(?:,\\d{3})+|\\d+)(?:\\.\\d+)?|\\.\\d+)" +
    " ?([^\\s\\d.,/+*-][^\\s.,/+*-]*)?$",
);

// A number and the unit after it: `-2`, `×1/2`, `1½ m`, `1,250 T`, `25%`.
/** @type {(text: string) => [Exact, string] | null} */
export function _parseNumber(text) {
  const found = _NUMBER.exec(text);
  if (!found || found[2].length > 200) return null;
  const [, sign, digits, unit = ""] = found;
  const spaced = digits.replaceAll(",", "").replace(/(?=[¼-¾⅐-⅞])/, " ");
  const parts = spaced.normalize("NFKC").replace("⁄", "/").split(" ").filter(Boolean);
  const size = parts.map(_decimal).reduce(_add);
  return [sign === "-" ? _negate(size) : size, unit];
}

// `5D`, `1D+2` or `-3D`. `-1D+2` is no code: it is unclear how far its minus reaches.
/** @type {(text: string) => _Code | null} */
export function _parseCode(text) {
  const found = /^([+-]?) ?(\d{1,9})[Dd](?: ?([+-]) ?(\d{1,9}))?$/.exec(text);
  if (!found || (found[1] === "-" && found[3])) return null;
  return new _Code(Number(found[1] + found[2]) + 0, found[3] ? Number(found[3] + found[4]) + 0 : 0);
}

export const _DICE_CALL = /(reroll|explode|compound) ?\( ?([^(),]*)(?:,([^()]*))?\)/;

// `2d6+1`, `1d8-1d4`, `4d6kh3`, `1d6!`, `4dF`, `d%`, `2d6*10` or `reroll(2d6, 1..2)`.
/** @type {(text: string) => _Dice | null} */
export function _parseDice(text) {
  if (text.includes("@") || text.split("(").length > 101) return null;
  let rest = text.toLowerCase();
  /** @type {_Dice[]} */
  const calls = [];
  // From the inside out, each call is read and leaves `@` and its number behind.
  for (let found = _DICE_CALL.exec(rest); found; found = _DICE_CALL.exec(rest)) {
    const [, how, inside, faces] = found;
    const [dice, runs] = [_parseSum(inside, calls), faces ? _parseFaces(faces) : null];
    if (!dice || (!runs && (faces !== undefined || how === "reroll"))) return null;
    rest = rest.replace(_DICE_CALL, `@${calls.length} `);
    calls.push(_changedDice(dice, how, runs));
  }
  return _parseSum(rest, calls);
}

// The text between those of its commas that are in no parentheses.
/** @type {(text: string) => string[]} */
export function _commaParts(text) {
  /** @type {string[]} */
  const parts = [];
  let depth = 0;
  for (const piece of text.split(",")) {
    parts.push(depth ? `${parts.pop()},${piece}` : piece);
    depth = Math.max(depth + piece.split("(").length - piece.split(")").length, 0);
  }
  return parts;
}

// `1`, `1..2`, `9+` or a list of those.
/** @type {(text: string) => Runs | null} */
export function _parseFaces(text) {
  const runs = [];
  for (const part of text.trim().replace(/^\[/, "").replace(/\]$/, "").split(",")) {
    const found = /^(-?\d{1,9})(?:\.\.(-?\d{1,9})|(\+))?$/.exec(part.trim());
    if (!found) return null;
    runs.push([Number(found[1]) + 0, found[3] ? null : Number(found[2] ?? found[1]) + 0]);
  }
  return runs;
}

export const _DICE_TERM = new RegExp(
  "^([+-]?)(?:(?:(\\d{1,9})?d(\\d{1,9}|f|%)(!?!?)(?:(k[hl]?|d[hl])(\\d{1,9})?)?|@(\\d{1,9}))" +
    "(?:[*x](\\d{1,9}))?|(\\d{1,9}))$",
);

/** @type {(text: string, calls: _Dice[]) => _Dice | null} */
export function _parseSum(text, calls) {
  const pieces = text.split(/([+*x-])/).map((piece) => piece.trim());
  const tight = pieces.join("").replaceAll("+-", "-");
  const terms = [];
  let modifier = 0;
  for (const part of tight.split(/(?=[+-])/)) {
    const found = _DICE_TERM.exec(part);
    if (!found) return null;
    const [, sign, number = "1", sides, bangs, end, kept = "1", call, scale, constant] = found;
    const times = Number(sign + (scale ?? constant ?? "1")) + 0;
    if (constant || call) {
      const known = call ? calls[Number(call)].times(times) : new _Dice([], times);
      for (const term of known.terms) terms.push(term);
      modifier = _add(modifier, known.modifier);
      continue;
    }
    if (end && !Number(kept)) return null;
    const mark = sides === "f" ? "F" : sides === "%" ? "%" : "";
    const size = mark === "F" ? 3 : mark === "%" ? 100 : Number(sides);
    const keep = Number(kept) * ({ k: 1, kh: 1, kl: -1 }[end] ?? 0);
    const drop = Number(kept) * ({ dl: 1, dh: -1 }[end] ?? 0);
    const manner = { times, keep, drop, mark, explodes: bangs !== "", compounds: bangs === "!!" };
    terms.push(_term(Number(number), size, manner));
  }
  return new _Dice(terms, modifier);
}
