// Foundry and Obsidian know an export by its file's name, so no two games may share one unawares.

import { rename } from "./files.ts";
import type { Game } from "./store/game.ts";
import { type GameFile, stemOf } from "./store/plain.ts";
import type { Studio } from "./studio.ts";

/** The names that the page itself gives to files. */
const STOCK_NAME = /^(my_game|new_game|house_rules|tables)(_\d+)?\.rules$/;

/** Before its first export, a file gets a name of its own. Gives what the designer must be told. */
export async function settleName(studio: Studio, game: Game, file: GameFile): Promise<string> {
  const { desk, runner } = studio;
  await desk.shelf.catchUp();
  const claims = desk.shelf.cards
    .filter(({ id }) => id !== game.id)
    .flatMap(({ about, files }) =>
      files.filter((each) => each.isSettled).map(({ name }) => ({ name, game: about.name })),
    );
  const isStock = STOCK_NAME.test(file.name);
  const own = file.id === game.live[0]?.id ? "" : stemOf(file.name);
  const wish = isStock ? `${game.about.name} ${own}` : stemOf(file.name);
  const taken = claims.map(({ name }) => name);
  const { rival, free } = await runner.ask("exportName", game.toCompile(file), { wish, taken });
  const now = game.file(file.id) as GameFile;
  if (now.name !== file.name || now.isSettled !== file.isSettled)
    return settleName(studio, game, now);
  if (file.isSettled) {
    const other = claims.find(({ name }) => name === rival);
    return other
      ? `“${other.game}” has a \`${rival}\`, and one export would replace the other there. To have both, rename this file and export it again.`
      : "";
  }
  const name = isStock || rival ? free : file.name;
  // An untouched copy from the menu is like every other, and is not worth storing.
  if (game.isKept || game.about.isNamed || name !== file.name) rename(game, file.id, name);
  return name === file.name
    ? ""
    : `An export goes by its file's name. So that this one replaces no other game's, \`${file.name}\` is now \`${name}\`.`;
}
