// Reads what a GM types for real dice. Each reader gives the numbers, or what is wrong with them.

import { _plainTypography } from "../../../codegen/javascript/runtime/notation.js";
import { _lowestAndHighest } from "../../../codegen/javascript/runtime/rolling.js";
import { sidesOf } from "./dice.js";
import { canMake } from "./hand.js";
import { counted, listing } from "./words.js";

/** @import { _Dice } from "../../../codegen/javascript/runtime/dice.js" */
/** @import { FacesNeeded } from "./game.js" */

const MOST_NAMED = 12;
const ONE_WHOLE = /^[+-]?\d{1,15}%?$/;

/** @type {(text: string) => string[]} */
function typedNumbers(text) {
  const words =
    _plainTypography(text)
      .replaceAll(" %", "%")
      .match(/[^\s,]+/g) ?? [];
  return words.every((word) => ONE_WHOLE.test(word)) ? words : [];
}

/** @type {(text: string, dice: _Dice, name: string, span: number[]) => number[] | string} */
export function readTotal(text, dice, name, [low, high]) {
  const words = typedNumbers(text);
  if (words.length !== 1) return "Type the total as one whole number.";
  const total = Number.parseInt(words[0], 10);
  if (canMake(dice, total)) return [total];
  const steps =
    low < total && total < high ? ` in steps of ${Math.abs(Number(dice.terms[0].times))}` : "";
  return `${name} gives ${low} to ${high}${steps}, not ${total}.`;
}

// Faces never run together: on two dice, 11 could as well be their total.
/** @type {(text: string, need: FacesNeeded) => number[] | string} */
export function readFaces(text, need) {
  const { term, left } = need;
  if (term.shows.length) return readNames(text, need);
  const words = typedNumbers(text);
  const [low, high] = _lowestAndHighest(term);
  const advice = left > 1 ? "Type each face, with a space between." : "Type one face.";
  if (!words.length) return advice;
  const faces = words.map((word) =>
    high === 100 && /^00%?$/.test(word) ? 100 : Number.parseInt(word, 10),
  );
  const wrong = faces.find((face) => face < low || face > high);
  if (wrong !== undefined)
    return `A d${term.mark || high} shows ${low} to ${high}, not ${wrong}. ${advice}`;
  if (faces.length <= left) return faces;
  return `Type only ${counted(left, "face")} now. A further throw is asked for in turn.`;
}

// Named faces or cards, with commas between. Each card leaves the stock before the next is read.
/** @type {(text: string, need: FacesNeeded) => number[] | string} */
function readNames(text, { kind, term, left }) {
  const plain = (/** @type {string} */ name) => _plainTypography(name).trim().toLowerCase();
  const shows = [...term.shows];
  const isOne = [...sidesOf(term).keys()].some((name) => plain(name) === plain(text));
  const numbers = typedNumbers(text);
  const names = isOne ? [text] : numbers.length ? numbers : text.split(",").filter(plain);
  const noun = kind === "card" ? "card" : "face";
  if (!names.length) return `Type a ${noun}.`;
  if (names.length > left) return `Type only ${counted(left, noun)} now.`;
  const found = [];
  for (const name of names) {
    const sides = [...sidesOf({ ...term, shows, sides: shows.length })];
    const [, side] = sides.find(([face]) => plain(face) === plain(name)) ?? [];
    const faces = sides.map(([face]) => face);
    if (!side && kind === "card") return `“${name.trim()}” is not there to draw.`;
    if (!side) return `${term.mark} shows ${listing(faces, MOST_NAMED)}, not “${name.trim()}”.`;
    if (kind === "card") shows.splice(side - 1, 1);
    found.push(side);
  }
  return found;
}
