// Reads what a GM types for real dice. Each reader gives the numbers, or what is wrong with them.

import { _plainTypography } from "../../../codegen/javascript/runtime/notation.js";
import { _lowestAndHighest } from "../../../codegen/javascript/runtime/rolling.js";
import { canMake } from "./hand.js";
import { counted } from "./words.js";

/** @import { _Dice } from "../../../codegen/javascript/runtime/dice.js" */
/** @import { FacesNeeded } from "./game.js" */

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
export function readFaces(text, { term, left }) {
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
