// Turns what real dice showed into the random numbers (shares) that make the engine throw the same.
// So the engine alone decides which die is thrown again, where explosions stop and what is kept.

import { _amongFaces, _term } from "../../../codegen/javascript/runtime/dice.js";
import { _faces, _lowestAndHighest, _total } from "../../../codegen/javascript/runtime/rolling.js";
import { Cup, faceOf } from "./dice.js";
import { inWords } from "./words.js";

/** @import { _Dice, Term } from "../../../codegen/javascript/runtime/dice.js" */
/** @import { FacesNeeded, Need, Value } from "./game.js" */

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
  /** @type {FacesNeeded["earlier"]} */
  const earlier = [];
  const parts = dice.terms.flatMap((term) => {
    const { each, number } = term;
    if (!each) return [{ ...termThrown(term, typed, earlier, source), isTotal: false }];
    return Array.from({ length: Number(number) }, (_, at) => {
      const part = realThrow(each, false, typed, source);
      const of = { dice: each, place: `${at + 1} of ${number}` };
      return { ...part, need: part.need && { of, ...part.need } };
    });
  });
  const need = parts.find((part) => part.need)?.need ?? null;
  const isTotal = parts.some((part) => part.isTotal);
  return { shares: parts.flatMap((part) => part.shares), need, isTotal };
}

/**
 * The same for so many cards of a stock, or for the place of one of some items.
 * @param {Value[]} items
 * @param {number} number
 * @param {"card" | "place"} kind
 * @param {number[]} typed
 * @returns {{ shares: number[], need: Need | null }}
 */
export function realDraw(items, number, kind, typed) {
  /** @type {[Value[], number[], Value[]]} */
  const [left, shares, earlier] = [[...items], [], []];
  while (shares.length < number) {
    const place = left.length > 1 ? typed.shift() : 1;
    if (place === undefined) {
      const term = _term(1, left.length, { shows: kind === "card" ? left : [] });
      const names = earlier.map((card) => inWords(card));
      const need = { kind, term, before: [], left: number - shares.length, earlier: names };
      return { shares, need: { ...need, among: left } };
    }
    shares.push((place - 0.5) / left.length);
    earlier.push(...left.splice(place - 1, 1));
  }
  return { shares, need: null };
}

// Whether to ask for just the total. That would hide a reroll, a 00, or dice of uneven worth.
/** @type {(dice: _Dice) => boolean} */
function goesByTotal({ terms }) {
  const worths = new Set(terms.map(({ times }) => Math.abs(Number(times))));
  const isPlain = terms.every((term) => !term.explodes && !term.rerolls.length);
  const areUsual = terms.every((term) => term.sides !== 100 && !term.shows.length && !term.each);
  return isPlain && areUsual && worths.size === 1;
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
 * @param {FacesNeeded["earlier"]} earlier the faces of this roll so far, which it adds to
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
    earlier.push(...shown.map((side) => faceOf(term, side)));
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
