// Plays a rule once.

import { DiceWanted, Narrator } from "./narrator.js";

/** @import { Engine, Form, Game, Result, Wanted } from "./game.js" */

/** @type {(title: string) => Result} */
export function blankResult(title) {
  const lists = { leads: [], facts: [], throws: [], lines: [], places: [] };
  return { title, given: "", time: Date.now(), refusal: "", ...lists };
}

/**
 * `typed` has the real dice so far, in order. With `asks`, play stops at the first roll past them.
 * @param {{ game: Game, engine: Engine, random?: () => number }} table
 * @param {Form} form
 * @param {object} inputs
 * @param {[string, number | number[]][]} typed
 * @param {boolean} asks
 * @returns {Result | Wanted}
 */
export function play({ game, engine, random }, form, inputs, typed, asks) {
  const rolled = Object.create(null);
  for (const [roll, shown] of typed) {
    rolled[roll] = form.repeated.includes(roll) ? [...(rolled[roll] ?? []), shown] : shown;
  }
  const result = blankResult(form.title);
  const narrator = new Narrator(game, result, asks ? form.rolls : []);
  if (random) narrator.cup.source = random;
  engine._listen(narrator.hear);
  try {
    engine[form.export](inputs, { rolled, random: narrator.cup.random });
  } catch (error) {
    if (error instanceof DiceWanted) return error.wanted;
    if (!(error instanceof engine.Refused)) throw error;
    result.refusal = /** @type {Error} */ (error).message;
  } finally {
    engine._listen(null);
  }
  narrator.finish();
  return result;
}
