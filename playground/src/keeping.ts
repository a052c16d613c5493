// Writes what the sliders have changed into the game.

import type { Desk } from "./desk.ts";
import { listed } from "./dom.ts";
import { addHouseRules } from "./files.ts";
import { notify } from "./notices.ts";
import type { Files, Kept } from "./protocol.ts";

/** `asked` is the text that the changes were worked out for. */
export function keepFigures(desk: Desk, kept: Kept, asked: Files, asHouseRules: boolean): void {
  const { game } = desk;
  if (JSON.stringify(desk.files.files) !== JSON.stringify(asked.files)) {
    notify("Nothing is kept, since the rules have changed meanwhile. Move the sliders again.");
    return;
  }
  if (asHouseRules) {
    addHouseRules(desk, kept.houseRules);
    return;
  }
  const names = Object.keys(kept.files);
  game.recover(desk.file.id);
  game.overwrite(kept.files, "figures were kept from the sliders");
  // Undo works on the open file.
  const changed = game.live.find(({ name }) => name === names[0]);
  if (changed && !names.includes(desk.file.name)) desk.turnTo(changed.id);
  const ids = game.live.filter(({ name }) => names.includes(name)).map(({ id }) => id);
  const texts = () => JSON.stringify(ids.map((id) => game.file(id)?.text));
  const asKept = texts();
  const undo = () => {
    for (const id of ids) game.undoOf(id).undo();
  };
  const told = `Kept in ${listed(names.map((name) => `\`${name}\``))}.`;
  notify(told, ["Undo", undo], () => desk.game === game && texts() === asKept);
}
