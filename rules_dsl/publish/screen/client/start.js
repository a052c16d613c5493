// Turns the printed sheet into the screen.

import { Dock } from "./dock.js";
import { all } from "./dom.js";
import { addForm, FormView } from "./forms.js";
import { Memory } from "./keeping/memory.js";
import { migrate } from "./keeping/migration.js";
import { Log, logView } from "./log.js";
import { Roster } from "./roster/roster.js";
import { misfitOf, rosterView } from "./roster/view.js";
import { Estimator } from "./sampling.js";
import { makeDiceTappable } from "./tapping.js";
import { listing } from "./words.js";

/** @import { Engine, Game } from "./game.js" */
/** @import { KeptInputs } from "./keeping/inputs.js" */

/**
 * What the parts of the page share.
 * @typedef {object} Screen
 * @property {Game} game
 * @property {Engine} engine
 * @property {Estimator} estimator
 * @property {Memory} memory
 * @property {Map<string, KeptInputs>} inputs of each form, by their key
 * @property {Roster} roster
 * @property {Log} log
 * @property {Dock} dock
 */

const MOST_NAMED = 4;

/**
 * @param {Game} game
 * @param {Engine} engine
 * @param {() => Engine} makeEngine
 * @param {typeof FormView} Deciding the view of a form whose rule has decisions
 */
export function start(game, engine, makeEngine, Deciding = FormView) {
  const memory = new Memory(game.name);
  const dock = new Dock(memory, game.name);
  const [roster, log] = [new Roster(game, engine, memory), new Log(memory)];
  const estimator = new Estimator(makeEngine);
  const screen = { game, engine, estimator, memory, inputs: new Map(), roster, log, dock };
  if (migrate(game, memory)) dock.warn("Your inputs come from an earlier screen. Look them over.");
  memory.followTabs();
  addTools(screen);
  makeDiceTappable(screen);
  for (const form of game.forms) {
    const cards = all(".card[data-form]").filter((card) => card.dataset.form === form.rule);
    cards.forEach((card, at) => {
      const own = { ...form, shows: form.shows.slice(at) };
      const name = at ? `${form.rule} ${at + 1}` : form.rule;
      addForm(screen, own, name, card, form.decisions ? Deciding : FormView);
    });
  }
  document.documentElement.classList.add("screen");
}

/** @type {(screen: Screen) => void} */
function addTools(screen) {
  const { dock, roster } = screen;
  /** @param {string} [key] */
  const openRoster = (key) => dock.openKept("Roster", (panel) => rosterView(roster, panel, key));
  roster.edit = openRoster;
  dock.addTool("Log", () => dock.openKept("Log", (panel) => logView(screen, panel)));
  if (roster.kinds.size || roster.byKey.size) dock.addTool("Roster", openRoster);
  const misfits = roster.members().filter(misfitOf);
  const names = listing(
    misfits.map((member) => member.name),
    MOST_NAMED,
  );
  if (names) dock.warn(`The rules have changed for ${names}. The roster says how.`);
}
