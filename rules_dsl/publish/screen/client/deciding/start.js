// Starts the screen of a game with decisions. The pages of other games hold nothing of this folder.

import { start as startScreen } from "../start.js";
import { DecidingView } from "./form.js";

/** @type {typeof startScreen} */
export function start(game, engine, makeEngine) {
  startScreen(game, engine, makeEngine, DecidingView);
}
