// Starts the module's script, which every browser loads: it offers the rules to their macros.

import { playsOf } from "./forms.js";

/** @import { Engine, Game } from "../../../screen/client/game.js" */

/** @type {(rules: Game & { tables: { pack: string, id: string } }, engine: Engine) => void} */
export function start(rules, engine) {
  const plays = playsOf(rules, engine);
  /** @type {Plays | undefined} */
  let tables;

  /** @param {string} rule */
  async function playRule(rule) {
    if (!plays.has(rule) && !tables) {
      const pack = game.packs?.get(rules.tables.pack);
      if (pack && !(game.user && pack.testUserPermission(game.user, "LIMITED"))) {
        ui.notifications?.warn("This macro is the GM's, or the module no longer has its rule.");
        return;
      }
      const script = await pack?.getDocument(rules.tables.id);
      /** @param {Plays} offered */
      const offer = (offered) => {
        tables = offered;
      };
      if (script instanceof Macro) await script.execute({ offer });
    }
    const found = plays.get(rule) ?? tables?.get(rule);
    if (found) await found();
    else ui.notifications?.warn("This macro plays a rule that the module no longer has.");
  }

  globalThis.rulesDsl = { ...globalThis.rulesDsl, [rules.name]: { play: playRule } };
}
