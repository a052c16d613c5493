// Turns what real dice showed into the random numbers (shares) that make the engine throw the same.
// So the engine alone decides which die is thrown again, where explosions stop and what is kept.

import { _amongFaces } from "../../../codegen/javascript/runtime/dice.js";
import { _faces, _lowestAndHighest, _total } from "../../../codegen/javascript/runtime/rolling.js";
import { Cup } from "./dice.js";

/** @import { _Dice, Term } from "../../../codegen/javascript/runtime/dice.js" */
/** @import { FacesNeeded, Need } from "./game.js" */

const HIGHEST_SHARE = 1 - Number.EPSILON;
const HALVINGS = 64;

/**
 * Takes the numbers of one roll from the front of `typed`. If they run out, `need` is the next
 * throw, and `shares` has `source` throw the rest.
 * @param {_Dice} dice
 * @param {boolean} isPool
 * @param {number[]} typed
 * @param {() => number} source
 * @returns {{ shares: number[], need: Need | null, isTotal: boolean }}
 */
export function realThrow(dice, isPool, typed, source) {
  if (!isPool && goesByTotal(dice)) {
    const total = typed.shift();
    if (total !== undefined) return { shares: sharesFor(dice, total), need: null, isTotal: true };
    const span = [0, 1].map((end) => totalOf(dice, sharesAt(dice, end)));
    return { shares: [], need: { kind: "total", span }, isTotal: true };
  }
  /** @type {number[]} */
  const earlier = [];
  const terms = dice.terms.map((term) => termThrown(term, typed, earlier, source));
  const need = terms.find((term) => term.need)?.need ?? null;
  return { shares: terms.flatMap((term) => term.shares), need, isTotal: false };
}

// Whether to ask for just the total. That would hide a reroll, a 00, or dice of unequal worth.
/** @type {(dice: _Dice) => boolean} */
function goesByTotal({ terms }) {
  const worths = new Set(terms.map(({ times }) => Math.abs(Number(times))));
  const isPlain = terms.every((term) => !term.explodes && !term.rerolls.length);
  return isPlain && worths.size === 1 && terms.every((term) => term.sides !== 100);
}

// As `progress` goes from 0 to 1, one die after another turns from its worst face to its best. So
// the total rises through each value that it can have, which allows a binary search.
/** @type {(dice: _Dice, progress: number) => number[]} */
function sharesAt({ terms }, progress) {
  const signs = terms.flatMap((term) => Array(Number(term.number)).fill(term.times < 0));
  return signs.map((isSubtracted, die) => {
    const turned = progress * signs.length - die;
    return Math.min(Math.max(isSubtracted ? 1 - turned : turned, 0), HIGHEST_SHARE);
  });
}

/** @type {(dice: _Dice, shares: number[]) => number} */
function totalOf(dice, shares) {
  return Number(_total(dice, new Cup(shares).random));
}

// Shares that make this total or, if none do, one next to it.
/** @type {(dice: _Dice, total: number) => number[]} */
function sharesFor(dice, total) {
  let [low, high] = [0, 1];
  for (let left = HALVINGS; left > 0; left--) {
    const middle = (low + high) / 2;
    if (totalOf(dice, sharesAt(dice, middle)) < total) low = middle;
    else high = middle;
  }
  return sharesAt(dice, high);
}

/** @type {(dice: _Dice, total: number) => boolean} */
export function canMake(dice, total) {
  return totalOf(dice, sharesFor(dice, total)) === total;
}

/**
 * The shares for one term. A GM throws a handful at a time, but the engine one die after another.
 * @param {Term} term
 * @param {number[]} typed
 * @param {number[]} earlier the faces of this roll so far, which it adds to
 * @param {() => number} source
 * @returns {{ shares: number[], need: Need | null }}
 */
function termThrown(term, typed, earlier, source) {
  const [low, high] = _lowestAndHighest(term);
  /** @type {(faces: number[]) => number[]} */
  const finished = (faces) => {
    const shares = faces.map((face) => (face - low + 0.5) / (high - low + 1));
    const cup = new Cup(shares, source);
    _faces({ ...term, number: 1 }, cup.random);
    return cup.shares;
  };
  /** @type {number[][]} */
  const dice = Array.from({ length: Number(term.number) }, () => []);
  for (;;) {
    const open = dice.filter((faces) => finished(faces).length > faces.length);
    if (!open.length) return { shares: dice.flatMap(finished), need: null };
    const { kind, handful } = nextHandful(term, open);
    const before = handful.flatMap((faces) => faces.slice(-1));
    const shown = typed.splice(0, handful.length);
    for (const [at, face] of shown.entries()) handful[at].push(face);
    earlier.push(...shown);
    if (shown.length < handful.length) {
      const need = { kind, term, before, left: handful.length - shown.length, earlier };
      return { shares: dice.flatMap(finished), need };
    }
  }
}

// The open dice that can be thrown together, since it does not matter which of them shows what.
/** @type {(term: Term, open: number[][]) => { kind: FacesNeeded["kind"], handful: number[][] }} */
function nextHandful(term, open) {
  if (!open[0].length) return { kind: "first", handful: open };
  const rerolled = open.filter((die) => die.length === 1 && _amongFaces(die[0], term.rerolls));
  if (rerolled.length) return { kind: "reroll", handful: rerolled };
  const alike = open.filter((faces) => !term.compounds || `${faces}` === `${open[0]}`);
  return { kind: "explosion", handful: alike };
}
