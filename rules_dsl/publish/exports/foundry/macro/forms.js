// Plays a game's forms: asks, rolls and posts.

import { inputsFrom } from "../../../screen/client/held.js";
import { play } from "../../../screen/client/playing.js";
import { messageOf, post } from "./chat.js";
import { askFor } from "./dialog.js";

/** @import { Engine, Form, Game } from "../../../screen/client/game.js" */

/** @type {(game: Game, engine: Engine) => Plays} */
export function playsOf(game, engine) {
  return new Map(game.forms.map((form) => [form.rule, playOf(game, engine, form)]));
}

/** @type {(game: Game, engine: Engine, form: Form) => () => Promise<void>} */
function playOf(game, engine, form) {
  // A form opens as it was last left.
  let kept = form.fields.map((field) => field.start);
  return async () => {
    let refusal = "";
    do {
      const held = form.fields.length || refusal ? await askFor(form, kept, refusal) : [];
      if (!held) return;
      kept = held;
      let hasRolled = false;
      const random = () => {
        hasRolled = true;
        return CONFIG.Dice.randomUniform();
      };
      const result = play({ game, engine, random }, form, inputsFrom(form.fields, held), [], false);
      if (!("refusal" in result)) return;
      const message = messageOf(result);
      // A refusal that follows blind dice tells of them, so it is as blind as they are.
      refusal = message.blind && hasRolled ? "" : result.refusal;
      if (!refusal) await post(message);
    } while (refusal);
  };
}
