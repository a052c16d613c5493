// Numbers, codes and dice as people write them. Each reader gives null for anything else.

import { _add, _bigRatio, _negate } from "./arithmetic.js";
import { _Dice, _term } from "./dice.js";
import { _Code } from "./values.js";

/** @import { Exact } from "./arithmetic.js" */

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

export const _DICE_TERM =
  /^([+-]?)(?:(\d{1,9})?d(\d{1,9}|f|%)(!?)(?:k([hl]?)(\d{1,9})?)?(?:[*x](\d{1,9}))?|(\d{1,9}))$/;

// `2d6+1`, `1d8-1d4`, `4d6kh3`, `1d6!`, `4dF`, `d%` or `2d6*10`.
/** @type {(text: string) => _Dice | null} */
export function _parseDice(text) {
  const tight = text.replace(/ ?([+*xX-]) ?/g, "$1").replaceAll("+-", "-");
  const terms = [];
  let modifier = 0;
  for (const part of tight.toLowerCase().split(/(?=[+-])/)) {
    const found = _DICE_TERM.exec(part);
    if (!found) return null;
    const [, sign, number = "1", sides, bang, end, kept = "1", times = "1", constant] = found;
    if (constant) {
      modifier += Number(sign + constant);
      continue;
    }
    const keep = end === undefined ? 0 : Number(end === "l" ? `-${kept}` : kept);
    if (end !== undefined && !keep) return null;
    const mark = sides === "f" ? "F" : sides === "%" ? "%" : "";
    const size = mark === "F" ? 3 : mark === "%" ? 100 : Number(sides);
    const manner = { times: Number(sign + times) + 0, keep, explodes: bang === "!", mark };
    terms.push(_term(Number(number), size, manner));
  }
  return new _Dice(terms, modifier);
}
