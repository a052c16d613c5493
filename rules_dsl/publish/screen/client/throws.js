// Dice in words, for a GM who is asked to throw them.

import { inWords, listing } from "./words.js";

/** @import { _Dice, Term } from "../../../codegen/javascript/runtime/dice.js" */

const SIDES = new Map(
  Object.entries({
    ...{ 2: "two", 3: "three", 4: "four", 6: "six", 8: "eight" },
    ...{ 10: "ten", 12: "twelve", 20: "twenty" },
  }),
);

// `3 six-sided dice`, or `a wild die`.
/** @type {(term: Term, number?: number) => string} */
export function handful({ number: all, sides, mark }, number = Number(all)) {
  if (sides === 100 && (!mark || mark === "%")) {
    return number === 1 ? "percentile dice" : `percentile dice ${number} times`;
  }
  const own = mark === "F" ? "Fate" : mark.replaceAll("_", " ");
  const kind = own || `${SIDES.get(String(sides)) ?? sides}-sided`;
  return number === 1 ? `1 ${kind} die` : `${number} ${kind} dice`;
}

// All the dice of a total, and then what is done with their sum. `s` ends each verb.
/** @type {(dice: _Dice, s: "s" | "") => [string, string]} */
export function totalInWords({ terms, modifier }, s) {
  const parts = terms.map((term, at) => {
    const sign = term.times < 0 ? "minus " : at ? "plus " : "";
    return sign + handful(term) + keeping(term);
  });
  const worth = Math.abs(Number(terms[0].times));
  const added = inWords(modifier);
  const steps = [
    worth === 1 ? "" : `${s ? "multiplies" : "multiply"} by ${worth}`,
    added === "0" ? "" : added.replace(/^-?/, (minus) => (minus ? `take${s} off ` : `add${s} `)),
  ].filter(Boolean);
  return [parts.join(" "), steps.length ? `, then ${listing(steps)}` : ""];
}

/** @type {(term: Term) => string} */
function keeping({ keep, drop }) {
  if (!keep && !drop) return "";
  const end = keep > 0 || drop < 0 ? "highest" : "lowest";
  const count = Math.abs(keep || drop);
  return ` (${keep ? "keep" : "drop"} the ${end}${count > 1 ? ` ${count}` : ""})`;
}
