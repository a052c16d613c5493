// Offers a game's rules to its macros.

import { inputsFrom } from "../../../screen/page/controls.js";
import { play } from "../../../screen/page/playing.js";
import { post } from "./chat.js";
import { askFor } from "./dialog.js";

/** @import { Engine, Game, Held } from "../../../screen/page/game.js" */

/** @type {(game: Game, engine: Engine) => void} */
export function start(game, engine) {
  // A form opens as it was last left.
  /** @type {Map<string, Held[]>} */
  const kept = new Map();
  const table = { game, engine, random: () => CONFIG.Dice.randomUniform() };

  /** @param {string} rule */
  async function playRule(rule) {
    const form = game.forms.find((each) => each.rule === rule);
    if (!form) {
      ui.notifications?.warn("This macro plays a rule that the module no longer has.");
      return;
    }
    let refusal = "";
    do {
      const before = kept.get(rule) ?? form.fields.map((field) => field.start);
      const held = form.fields.length || refusal ? await askFor(form, before, refusal) : [];
      if (!held) return;
      kept.set(rule, held);
      const result = play(table, form, inputsFrom(form.fields, held), [], false);
      if (!("refusal" in result)) return;
      refusal = result.refusal;
      if (!refusal) await post(result);
    } while (refusal);
  }

  globalThis.rulesDsl = { ...globalThis.rulesDsl, [game.name]: { play: playRule } };
}
