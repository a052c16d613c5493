// Plays a rule once.

import { DiceWanted, Narrator } from "./narrator.js";

/** @import { Engine, Form, Game, Result, Wanted } from "./game.js" */

/** @type {(title: string) => Result} */
export function blankResult(title) {
  const lists = { leads: [], facts: [], throws: [], lines: [], places: [] };
  return { title, given: "", time: Date.now(), refusal: "", ...lists };
}

/**
 * `typed` has the totals and faces of the real dice so far, in the order that they were asked for.
 * With `asks`, play stops at the first throw past them.
 * @param {{ game: Game, engine: Engine, random?: () => number }} table
 * @param {Form} form
 * @param {object} inputs
 * @param {number[]} typed
 * @param {boolean} asks
 * @returns {Result | Wanted}
 */
export function play({ game, engine, random }, form, inputs, typed, asks) {
  const result = blankResult(form.title);
  const narrator = new Narrator(game, result, typed, asks);
  if (random) narrator.cup.source = random;
  engine._listen(narrator.hear);
  try {
    engine[form.export](inputs, { random: narrator.cup.random });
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
