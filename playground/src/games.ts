// The Games dialog: the designer's own, and those to start from.

import { button, el } from "./dom.ts";
import { forgetLink } from "./link.ts";
import { notify, showDialog } from "./notices.ts";
import type { Content, Game } from "./protocol.ts";
import type { Saved, Shelf } from "./shelf.ts";

const EMPTY: Game = {
  title: "An empty game",
  files: { "new_game.rules": 'ruleset "New Game"\n\n# Write here, or paste a table.\n\n' },
  open: "new_game.rules",
};

export function chooseGame(shelf: Shelf, content: Content): void {
  const open = (game: Game, key?: string) => {
    dialog.close();
    forgetLink();
    shelf.open(game, key);
  };
  const remove = (game: Saved, key: string) => {
    dialog.close();
    shelf.remove(key);
    if (key === shelf.key) shelf.open(content.start.game);
    const undo = () => {
      shelf.open(game);
      shelf.store();
    };
    notify(`Deleted “${game.title}”.`, ["Undo", undo]);
  };
  const own = [...shelf.all()].map(([key, game]) => {
    const style = { dateStyle: "medium", timeStyle: "short" } as const;
    const when = el("small", {}, new Date(game.changed).toLocaleString(undefined, style));
    const choice = button(el("span", {}, game.title, when), () => open(game, key));
    choice.ariaCurrent = key === shelf.key ? "true" : null;
    const bin = button("Delete", () => remove(game, key), "quiet");
    bin.ariaLabel = `Delete ${game.title}`;
    return el("li", {}, choice, bin);
  });
  const copies = (games: Game[]) =>
    games.map((game) =>
      el(
        "li",
        {},
        button(game.title, () => open(game)),
      ),
    );
  const group = (title: string, items: HTMLElement[]) =>
    items.length > 0 &&
    el("section", { className: "games" }, el("h3", {}, title), el("ul", {}, ...items));

  const dialog = showDialog("Games", [
    group("Yours, in this browser", own),
    group("Start anew", [
      el(
        "li",
        {},
        button("The starting game", () => open(content.start.game)),
      ),
      ...copies([EMPTY]),
    ]),
    group("Start from a recipe", copies(content.recipes)),
    group("Start from a whole game", copies(content.games)),
  ]);
}
