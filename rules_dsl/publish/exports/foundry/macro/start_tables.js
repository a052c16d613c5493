// Starts the tables' script, which is a macro in the GM's compendium that `start.js` runs.

import { playsOf } from "./forms.js";

/** @import { Engine, Game } from "../../../screen/client/game.js" */

/** @type {(game: Game, engine: Engine) => void} */
export function start(game, engine) {
  if (scope.offer) scope.offer(playsOf(game, engine));
  else ui.notifications?.warn("This only serves the other macros here. Run the one for a table.");
}
