// Plays a rule once.

import { Narrator, Waiting } from "./narrator.js";
import { inFormWords } from "./refusals.js";

/** @import { Decision, Engine, Form, Game, Result, Wanted } from "./game.js" */

/** @type {(title: string) => Result} */
export function blankResult(title) {
  const lists = {
    leads: [],
    facts: [],
    throws: [],
    lines: [],
    places: [],
    story: [],
    headings: [],
  };
  const values = { inputs: [], outputs: [] };
  return { title, given: "", time: Date.now(), refusal: "", blamed: "", values, ...lists };
}

/**
 * `typed` has the totals and faces of the real dice so far, in the order that they were asked for.
 * With `asks`, play stops at the first throw past them.
 * @param {{ game: Game, engine: Engine, random?: () => number }} table
 * @param {Form} form
 * @param {object} inputs
 * @param {number[]} typed
 * @param {boolean} asks
 */
export function play({ game, engine, random }, form, inputs, typed, asks) {
  const narrator = new Narrator({ game, engine }, form, blankResult(form.title), typed, asks);
  if (random) narrator.cup.source = random;
  return narrated(narrator, engine, form, inputs);
}

/**
 * @param {Narrator} narrator
 * @param {Engine} engine
 * @param {Form} form
 * @param {object} inputs
 * @param {object} [options] for the engine, beside its source of chance
 * @returns {Result | Wanted | Decision}
 */
export function narrated(narrator, engine, form, inputs, options) {
  const { result } = narrator;
  /** @type {(number: number, ...operands: unknown[]) => unknown} */
  const listener = (number, ...operands) => narrator.hear(number, operands);
  engine._listen(listener);
  try {
    const given = { ...options, random: narrator.cup.random };
    engine._telling(narrator.story, () => engine[form.export](inputs, given));
  } catch (error) {
    if (error instanceof Waiting) return error.wanted;
    if (!(error instanceof engine.Refused)) throw error;
    Object.assign(result, inFormWords(/** @type {Error} */ (error).message, form.fields));
  } finally {
    engine._listen(null);
  }
  narrator.finish();
  return result;
}
