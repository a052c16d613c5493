// The Games dialog: the designer's own, and those to start from. And the name of the open one.

import { binOf, deleteGame, showBin } from "./bin.ts";
import type { Desk } from "./desk.ts";
import { button, byId, type Child, el, redraw, when } from "./dom.ts";
import { askFor, showLive } from "./notices.ts";
import type { Bundle, Content } from "./protocol.ts";
import { downloadBackup, risks } from "./safekeeping.ts";
import type { Game } from "./store/game.ts";
import type { Card } from "./store/plain.ts";

const EMPTY: Bundle = {
  title: "New Game",
  files: { "new_game.rules": 'ruleset "New Game"\n\n# Write here, or paste a table.\n\n' },
  open: "new_game.rules",
};

export function showName({ game }: Desk): void {
  const { name } = game.about;
  redraw(byId("name"), name, () => {
    document.title = `${name} · Rules playground`;
    return [name];
  });
}

export function renameGame(game: Game): void {
  const objection = (name: string) => (name.trim() ? "" : "Give it a name.");
  askFor("Name this game", game.about.name, objection, (name) =>
    game.describe({ name: name.trim(), isNamed: true }),
  );
}

function details({ about, touch }: Card): Child[] {
  const origin = about.origin && ` · from ${about.origin}, ${when(about.begun)}`;
  return [
    el("small", {}, `Changed ${when(touch.time)}${origin}`),
    touch.line && el("small", { className: "line" }, "at ", el("code", {}, touch.line)),
  ];
}

export function chooseGame(desk: Desk, content: Content): void {
  const { shelf } = desk;
  const closing = (act: () => void) => () => {
    dialog.close();
    act();
  };
  const own = (card: Card) => {
    const { id, about } = card;
    const game = () => shelf.find(id) as Game;
    const label = el("span", {}, about.name, ...details(card));
    const choice = button(
      label,
      closing(() => game() === desk.game || desk.open(game())),
    );
    choice.ariaCurrent = id === desk.game.id ? "true" : null;
    const naming = button("Rename", () => renameGame(game()), "quiet");
    const binning = button(
      "Delete",
      closing(() => deleteGame(desk, game())),
      "quiet",
    );
    naming.ariaLabel = `Rename ${about.name}`;
    binning.ariaLabel = `Delete ${about.name}`;
    return el("li", {}, choice, naming, binning);
  };
  const copy = (bundle: Bundle, origin = "", label = bundle.title) =>
    el(
      "li",
      {},
      button(
        label,
        closing(() => desk.begin(bundle, origin)),
      ),
    );
  const group = (title: string, className: string, items: HTMLElement[]) =>
    items.length > 0 && el("section", {}, el("h3", {}, title), el("ul", { className }, ...items));
  const keeping = (cards: Card[]) => {
    const binned = binOf(cards).length;
    return el(
      "section",
      { className: "keeping" },
      el(
        "div",
        { className: "tools" },
        cards.length > 0 && button("Back up all games", () => downloadBackup(shelf)),
        button(
          "Open a backup…",
          closing(() => byId("picker").click()),
        ),
        button(
          binned ? `Bin (${binned})` : "Bin",
          closing(() => showBin(desk)),
        ),
      ),
      cards.length > 0 && el("small", {}, risks().join(" ")),
    );
  };

  const dialog = showLive(
    "Games",
    shelf,
    () => shelf.cards,
    (cards) => [
      keeping(cards),
      group("Yours, in this browser", "rows", cards.filter(({ about }) => !about.binned).map(own)),
      group("Start anew", "tiles", [
        copy(content.start.game, "", "The starting game"),
        copy(EMPTY, "", "An empty game"),
      ]),
      group(
        "Start from a recipe",
        "tiles",
        content.recipes.map((each) => copy(each, "a recipe")),
      ),
      group(
        "Start from a whole game",
        "tiles",
        content.games.map((each) => copy(each, "a shipped game")),
      ),
    ],
  );
}
