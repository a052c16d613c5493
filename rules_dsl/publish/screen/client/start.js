// Turns the printed sheet into the screen.

import { Dock } from "./dock.js";
import { all } from "./dom.js";
import { addForm } from "./forms.js";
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

/** @type {(game: Game, engine: Engine, makeEngine: () => Engine) => void} */
export function start(game, engine, makeEngine) {
  const memory = new Memory(game.name);
  const log = new Log(memory);
  const estimator = new Estimator(makeEngine);
  const screen = { game, engine, estimator, memory, log, dock: new Dock(log) };
  makeDiceTappable(screen);
  for (const card of all(".card[data-form]")) {
    const form = game.forms.find(({ rule }) => rule === card.dataset.form);
    if (form) addForm(screen, form, card);
  }
  document.documentElement.classList.add("screen");
}
