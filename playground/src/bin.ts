// The bin: deleting files and games, bringing them back, and deleting them for good.

import type { Desk } from "./desk.ts";
import { button, counted, el, when } from "./dom.ts";
import { askWhich, notify, showLive } from "./notices.ts";
import type { Game } from "./store/game.ts";
import type { Card, GameFile } from "./store/plain.ts";

/** A game or, with `file`, one of its files. */
interface Binned {
  game: Card;
  file?: Card["files"][number];
}

const timeOf = ({ game, file }: Binned) => (file ?? game.about).binned;
const nameOf = ({ game, file }: Binned) => (file ?? game.about).name;

/** The latest first. A file that is deleted for good stays, but empty. */
export function binOf(cards: Card[]): Binned[] {
  return cards
    .flatMap((game): Binned[] => [{ game }, ...game.files.map((file) => ({ game, file }))])
    .filter((binned) => timeOf(binned) && !binned.file?.isEmpty)
    .sort((one, other) => timeOf(other) - timeOf(one));
}

export function deleteFile(desk: Desk): void {
  const { game, file } = desk;
  game.mark(file.id, { binned: Date.now() });
  desk.open(game);
  const holds = () => {
    const now = game.file(file.id) as GameFile;
    return game.isKept && now.binned > 0 && Boolean(now.text || !file.text);
  };
  const told = `\`${file.name}\` of “${game.about.name}” is ${file.text ? "in the bin" : "deleted"}.`;
  notify(told, ["Undo", () => restore(desk, game, file.id)], holds);
}

export function deleteGame(desk: Desk, game: Game): void {
  game.describe({ binned: Date.now() });
  if (game === desk.game) desk.leave();
  const holds = () => game.isKept && game.about.binned > 0;
  notify(`“${game.about.name}” is in the bin.`, ["Undo", () => restore(desk, game)], holds);
}

function restore(desk: Desk, game: Game, fileId?: string): void {
  const file = game.file(fileId ?? "");
  game.recover(fileId);
  desk.open(game, fileId);
  if (file && desk.file.name !== file.name) {
    notify(`There is another \`${file.name}\` now, so this one is \`${desk.file.name}\`.`);
  }
}

function purge(desk: Desk, binned: Binned): void {
  const { game, file } = binned;
  const erase = async () => {
    if (file) return desk.shelf.find(game.id)?.purge(file.id);
    if (game.id === desk.game.id) desk.leave();
    await desk.shelf.purge(game.id).catch(() => notify("The browser will not delete it."));
  };
  const warning = file
    ? "This cannot be undone. The game's earlier versions keep what they hold of this file."
    : "Its files and its earlier versions go with it. This cannot be undone.";
  askWhich(
    `Delete “${nameOf(binned)}” for good?`,
    [el("p", {}, warning)],
    ["Delete for good", erase, "danger"],
  );
}

export function showBin(desk: Desk): void {
  const row = (binned: Binned) => {
    const { game, file } = binned;
    const what = file
      ? `A file of “${game.about.name}”`
      : `A game of ${counted(game.files.filter((each) => !each.binned).length, "file")}`;
    const back = button("Restore", () => {
      dialog.close();
      restore(desk, desk.shelf.find(game.id) as Game, file?.id);
    });
    const away = button("Delete for good", () => purge(desk, binned), "quiet");
    back.ariaLabel = `Restore ${nameOf(binned)}`;
    away.ariaLabel = `Delete for good: ${nameOf(binned)}`;
    const details = el("small", {}, `${what} · deleted ${when(timeOf(binned))}`);
    return el("li", {}, el("span", {}, nameOf(binned), details), back, away);
  };
  const dialog = showLive(
    "Bin",
    desk.shelf,
    () => binOf(desk.shelf.cards),
    (bin) => [
      el(
        "p",
        {},
        bin.length ? "These stay here until you delete them for good." : "The bin is empty.",
      ),
      el("ul", { className: "rows" }, ...bin.map(row)),
    ],
  );
}
