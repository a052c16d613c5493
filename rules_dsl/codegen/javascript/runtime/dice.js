// Dice as a value: what is to be rolled, before it is.

import { _abs, _add, _compare, _max, _min, _multiply, _top } from "./arithmetic.js";
import { _equal } from "./values.js";
import { _plain } from "./writing.js";

/** @import { Exact, Whole } from "./arithmetic.js" */
/** @typedef {Whole[][]} Faces */
/** @typedef {(Whole | null)[][]} Runs */
/** @typedef {{ times: Whole, keep: number, drop: number, mark: string, rerolls: Faces }} Counting */
/** @typedef {{ explodes: boolean, compounds: boolean, explodesOn: Faces }} Exploding */
/** @typedef {{ shows: any[], each: _Dice | null }} Named */
/** @typedef {{ number: Whole, sides: Whole } & Counting & Exploding & Named} Term */

// Dice of one kind. `keep` is 3 for the best three and -1 for the worst one. `drop` is 1 to leave
// out the worst die and -1 to leave out the best. `mark` is "F" for Fate dice, which show -1, 0 or
// 1, and "%" for d%. Faces come in runs, each with its lowest and its highest. `explodesOn` has
// none if only the highest face explodes. A die with a name has that for its mark, and `shows` what
// is on each side. The total of `each` stands for each die, as in `6 times 3d6`.
/** @type {(number: Whole, sides: Whole, manner?: Partial<Term>) => Term} */
export function _term(number, sides, manner = {}) {
  const { times = 1, keep = 0, drop = 0, mark = "", rerolls = [] } = manner;
  const { explodes = false, compounds = false, explodesOn = [], shows = [], each = null } = manner;
  // biome-ignore format: a spread would be slow, and a line for each part long
  return {
    number, sides, times, keep, drop, mark, rerolls, explodes, compounds, explodesOn, shows, each,
  };
}

/** @type {(face: Whole, faces: Faces) => boolean} */
export function _amongFaces(face, faces) {
  return faces.some(([low, high]) => low <= face && face <= high);
}

/** @type {(term: Term) => Faces} */
export function _explodingFaces({ sides, explodes, explodesOn }) {
  return explodes && !explodesOn.length ? [[sides, sides]] : explodesOn;
}

/** @type {(faces: Faces) => string} */
export function _writtenFaces(faces) {
  const runs = faces.map(([low, high]) => (low === high ? low : `${low}..${high}`)).join(", ");
  return faces.length > 1 ? `[${runs}]` : runs;
}

/** @type {(term: Term) => string} */
export function _writtenTerm(term) {
  const { number, sides, times, keep, drop, mark, rerolls, compounds, explodesOn } = term;
  let text = `${number === 1 && mark === "%" ? "" : number}d${mark || sides}`;
  if (term.shows.length) text = number === 1 ? mark : `${number} times ${mark}`;
  if (term.each) {
    const one = term.each._write();
    text = `${number} times ${term.each.modifier || term.each.terms.length > 1 ? `(${one})` : one}`;
  }
  if (term.explodes && !explodesOn.length) text += compounds ? "!!" : "!";
  if (keep) text += keep > 0 ? `kh${keep}` : `kl${-keep}`;
  if (drop) text += drop > 0 ? `dl${drop}` : `dh${-drop}`;
  if (rerolls.length) text = `reroll(${text}, ${_writtenFaces(rerolls)})`;
  if (explodesOn.length) {
    text = `${compounds ? "compound" : "explode"}(${text}, ${_writtenFaces(explodesOn)})`;
  }
  return `${times < 0 ? "-" : "+"}${text}${_abs(times) === 1 ? "" : `×${_abs(times)}`}`;
}

// Dice to roll and add up, such as 2d6+1.
export class _Dice {
  #text = "";

  /** @param {Term[]} terms @param {Exact} modifier */
  constructor(terms, modifier = 0) {
    this.terms = terms;
    this.modifier = modifier;
  }

  /** @param {_Dice} other */
  plus(other) {
    return new _Dice([...this.terms, ...other.terms], _add(this.modifier, other.modifier));
  }

  /** @param {_Dice} other */
  minus(other) {
    return this.plus(other.times(-1));
  }

  /** @param {Whole} factor */
  times(factor) {
    const terms = this.terms.map((term) => ({ ...term, times: _multiply(term.times, factor) }));
    return new _Dice(terms, _multiply(this.modifier, factor));
  }

  _write() {
    if (this.#text) return this.#text;
    const sign = _top(this.modifier) < 0 ? "" : "+";
    const modifier = this.modifier || !this.terms.length ? sign + _plain(this.modifier) : "";
    this.#text = (this.terms.map(_writtenTerm).join("") + modifier).replace(/^\+/, "");
    return this.#text;
  }
}

// The runs as far as this die has their faces, in order and joined. An open end is null.
/** @type {(term: Term, runs: Runs) => Faces} */
export function _facesOf(term, runs) {
  /** @type {Whole[]} */
  const [first, last] = term.mark === "F" ? [-1, 1] : [1, term.sides];
  const inside = runs
    .map(([low, high]) => [_max(low ?? first, first), _min(high ?? last, last)])
    .filter(([low, high]) => low <= high)
    .sort(([one], [other]) => _compare(one, other));
  /** @type {Faces} */
  const faces = [];
  for (const [low, high] of inside) {
    const before = faces.at(-1);
    if (before && low <= _add(before[1], 1)) before[1] = _max(before[1], high);
    else faces.push([low, high]);
  }
  return faces;
}

// The dice after `reroll`, `explode` or `compound`. Without runs, the highest face counts.
/** @type {(dice: _Dice, how: string, runs: Runs | null) => _Dice} */
export function _changedDice(dice, how, runs) {
  const terms = dice.terms.map((term) => {
    const highest = [[term.sides, term.sides]];
    const faces = runs ? _facesOf(term, runs) : highest;
    if (how === "reroll") return { ...term, rerolls: _facesOf(term, [...term.rerolls, ...faces]) };
    if (!faces.length) return term;
    const explodesOn = _equal(faces, highest) ? [] : faces;
    return { ...term, explodes: true, compounds: how === "compound", explodesOn };
  });
  return new _Dice(terms, dice.modifier);
}
