// Turns the printed sheet into the screen.

import { Dock } from "./dock.js";
import { all } from "./dom.js";
import { addForm, FormView } from "./forms.js";
import { Log } from "./log.js";
import { Memory } from "./memory.js";
import { Estimator } from "./sampling.js";
import { makeDiceTappable } from "./tapping.js";

/** @import { Engine, Game } from "./game.js" */

/**
 * What the parts of the page share.
 * @typedef {object} Screen
 * @property {Game} game
 * @property {Engine} engine
 * @property {Estimator} estimator
 * @property {Memory} memory
 * @property {Log} log
 * @property {Dock} dock
 */

/**
 * @param {Game} game
 * @param {Engine} engine
 * @param {() => Engine} makeEngine
 * @param {typeof FormView} Deciding the view of a form whose rule has decisions
 */
export function start(game, engine, makeEngine, Deciding = FormView) {
  const memory = new Memory(game.name);
  const log = new Log(memory);
  const estimator = new Estimator(makeEngine);
  const screen = { game, engine, estimator, memory, log, dock: new Dock(log) };
  makeDiceTappable(screen);
  for (const card of all(".card[data-form]")) {
    const form = game.forms.find(({ rule }) => rule === card.dataset.form);
    if (form) addForm(screen, form, card, form.decisions ? Deciding : FormView);
  }
  document.documentElement.classList.add("screen");
}
