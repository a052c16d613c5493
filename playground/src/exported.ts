// Foundry and Obsidian know an export by its file's name, so no two games may share one unawares.

import { rename } from "./files.ts";
import type { Game } from "./store/game.ts";
import { type GameFile, stemOf } from "./store/plain.ts";
import type { Studio } from "./studio.ts";

/** The names that the page itself gives to files. */
const STOCK_NAME = /^(my_game|new_game|house_rules|tables)(_\d+)?\.rules$/;

/** Before its first export, a file gets a name of its own. Gives what the designer must be told. */
export async function settleName(
  { desk, runner }: Studio,
  game: Game,
  file: GameFile,
): Promise<string> {
  await desk.shelf.catchUp();
  const claims = desk.shelf.cards
    .filter(({ id }) => id !== game.id)
    .flatMap(({ about, files }) =>
      files.filter((each) => each.isSettled).map(({ name }) => ({ name, game: about.name })),
    );
  const rival = claims.find(({ name }) => name.toLowerCase() === file.name.toLowerCase());
  if (file.isSettled) {
    return rival
      ? `“${rival.game}” has a \`${file.name}\` too, and one export would replace the other there. To have both, rename this file and export it again.`
      : "";
  }
  let name = file.name;
  const isStock = STOCK_NAME.test(name);
  if (isStock || rival) {
    const own = file.id === game.live[0]?.id ? "" : stemOf(name);
    const wish = isStock ? `${game.about.name} ${own}` : stemOf(name);
    const others = game.live.filter(({ id }) => id !== file.id);
    const taken = [...claims, ...others].map((each) => each.name);
    name = await runner.ask("freeName", game.toCompile(file), { wish, taken });
  }
  if (game.file(file.id) && (game.isKept || name !== file.name)) rename(game, file.id, name);
  return name === file.name
    ? ""
    : `An export goes by its file's name. So that this one replaces no other game's, \`${file.name}\` is now \`${name}\`.`;
}
