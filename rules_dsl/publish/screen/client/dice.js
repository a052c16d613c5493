// Dice and die codes: throwing them, and what their faces were.

import { _amongFaces, _Dice, _term } from "../../../codegen/javascript/runtime/dice.js";
import {
  _parseCode,
  _parseDice,
  _plainTypography,
} from "../../../codegen/javascript/runtime/notation.js";
import {
  _checked,
  _faces,
  _lowestAndHighest,
  _throw,
  _total,
} from "../../../codegen/javascript/runtime/rolling.js";
import { Refused } from "../../../codegen/javascript/runtime/values.js";
import { _written } from "../../../codegen/javascript/runtime/writing.js";
import { listing } from "./words.js";

/** @import { Term } from "../../../codegen/javascript/runtime/dice.js" */
/** @import { Narration, Throw, Value } from "./game.js" */

// More faces than this are not shown one by one.
export const MOST_FACES = 40;

// A code as the dice that it throws. With no dice to throw, pips cannot take it below 0.
/** @type {(held: Value, die: number | null) => _Dice} */
export function asDice(held, die) {
  if (held.terms) return held;
  if (held.dice < 1) return new _Dice([], Math.max(Number(held.pips), 0));
  return new _Dice([_term(held.dice, die ?? 6)], held.pips);
}

// The dice that this text spells, if they can be thrown.
/** @type {(text: string, die: number | null) => _Dice | null} */
export function diceIn(text, die) {
  const plain = _plainTypography(text).replace(/^1?d66$/i, "d6*10+d6");
  const code = die ? _parseCode(plain) : null;
  const dice = code ? asDice(code, die) : _parseDice(plain);
  try {
    return dice?.terms.some((term) => term.number > 0) ? _checked(dice) : null;
  } catch (error) {
    if (error instanceof Refused) return null;
    throw error;
  }
}

// A random source that records its numbers from 0 to 1, `shares`, so that a roll can be replayed.
export class Cup {
  /** @type {number[]} */
  shares = [];

  /** @param {number[]} fixed the shares that it gives first @param {() => number} source */
  constructor(fixed = [], source = () => Math.random()) {
    this.fixed = fixed;
    this.source = source;
  }

  random = () => {
    const share = this.fixed[this.shares.length] ?? this.source();
    this.shares.push(share);
    return share;
  };

  /** @param {_Dice} dice @returns {Throw["faces"]} */
  facesOf(dice) {
    const { random } = new Cup(this.shares);
    const faces = dice.terms.flatMap((term) => _faces(term, random));
    return faces.map((face) => (typeof face === "object" ? _written(face) : Number(face)));
  }

  // The faces in the order of their throws.
  /** @param {_Dice} dice @param {Narration["phrases"]} phrases */
  listedFaces(dice, { rerolled }) {
    return listing(entriesOf(dice, new Cup(this.shares), rerolled), MOST_FACES);
  }
}

// A reroll, a compound die or the dice of one total are one entry.
/** @type {(dice: _Dice, cup: Cup, rerolled: string) => string[]} */
function entriesOf(dice, cup, rerolled) {
  return dice.terms.flatMap((term) =>
    Array.from({ length: Number(term.number) }).flatMap(() => {
      if (term.each) return `(${entriesOf(term.each, cup, rerolled).join(", ")})`;
      const { shares } = cup;
      const start = shares.length;
      _faces({ ...term, number: 1 }, cup.random);
      const sides = shares.slice(start).map((at) => _throw(..._lowestAndHighest(term), () => at));
      const words = sides.map((side) => String(faceOf(term, side)));
      if (_amongFaces(sides[0], term.rerolls)) words.splice(0, 2, words[0] + rerolled + words[1]);
      return term.compounds ? words.join(" + ") : words;
    }),
  );
}

// What is on this side of a die.
/** @type {(term: Term, side: number) => number | string} */
export function faceOf({ shows }, side) {
  return shows.length ? _written(shows[side - 1]) : side;
}

// The first side of a die that shows each of its faces.
/** @type {(term: Term) => Map<string, number>} */
export function sidesOf(term) {
  const [low, high] = _lowestAndHighest(term);
  const sides = new Map();
  for (let side = low; side <= high; side++) {
    const face = String(faceOf(term, side));
    if (!sides.has(face)) sides.set(face, side);
  }
  return sides;
}

/** @type {(dice: _Dice, text: string) => Throw} */
export function thrown(dice, text) {
  const cup = new Cup();
  const total = _written(_total(dice, cup.random));
  return { label: "", dice: text, faces: cup.facesOf(dice), total };
}
