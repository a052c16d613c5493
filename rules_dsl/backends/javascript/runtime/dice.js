// Dice as a value: what is to be rolled, before it is.

import { _abs, _add, _multiply, _top } from "./arithmetic.js";
import { _plain } from "./writing.js";

/** @import { Exact, Whole } from "./arithmetic.js" */
/** @typedef {{ times: Whole, keep: number, explodes: boolean, mark: string }} Manner */
/** @typedef {{ number: Whole, sides: Whole } & Manner} Term */

// Dice of one kind. `keep` is 3 for the best three and -1 for the worst one. `mark` is "F" for
// Fate dice, which show -1, 0 or 1, and "%" for d%.
/** @type {(number: Whole, sides: Whole, manner?: Partial<Manner>) => Term} */
export function _term(number, sides, { times = 1, keep = 0, explodes = false, mark = "" } = {}) {
  return { number, sides, times, keep, explodes, mark };
}

/** @type {(term: Term) => string} */
export function _writtenTerm({ number, sides, times, keep, explodes, mark }) {
  const dice = `${number === 1 && mark === "%" ? "" : number}d${mark || sides}`;
  const kept = keep > 0 ? `kh${keep}` : keep < 0 ? `kl${-keep}` : "";
  const scale = _abs(times) === 1 ? "" : `×${_abs(times)}`;
  return `${times < 0 ? "-" : "+"}${dice}${explodes ? "!" : ""}${kept}${scale}`;
}

// Dice to roll and add up, such as 2d6+1.
export class _Dice {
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
    const sign = _top(this.modifier) < 0 ? "" : "+";
    const modifier = this.modifier || !this.terms.length ? sign + _plain(this.modifier) : "";
    return (this.terms.map(_writtenTerm).join("") + modifier).replace(/^\+/, "");
  }
}
