// The line above the editor, for when what is open has been deleted, or names a file that has gone.

import type { Desk } from "./desk.ts";
import { button, byId, closer, redraw, words } from "./dom.ts";
import { formerlyNamed, relink } from "./files.ts";
import { type Link, looseLinks, withNeeded } from "./links.ts";
import type { Game } from "./store/game.ts";
import type { GameFile } from "./store/plain.ts";

interface Warning {
  told: string;
  /** Tells this occasion from a later one with the same words. */
  occasion: unknown[];
  remedy?: [label: string, act: () => void];
}

const dismissed = new Set<string>();

function ofDeleted({ game, file }: Desk): Warning[] {
  const { binned } = game.about;
  if (!binned && !file.binned) return [];
  const isForGood = binned ? !game.isKept : !file.text;
  const fate = isForGood ? "has been deleted" : "is in the bin";
  const told = `This ${binned ? "game" : "file"} ${fate}. Typing here brings it back.`;
  return [
    {
      told,
      occasion: [file.id, binned, file.binned],
      remedy: ["Restore", () => game.recover(file.id)],
    },
  ];
}

/** The compiler reports a missing file, but not that a shipped game stands in for it. */
function ofLink(
  game: Game,
  { id }: GameFile,
  { name, mayBeShipped }: Link,
  shipped: string[],
): Warning[] {
  const isStoodInFor = mayBeShipped && shipped.includes(name);
  const outcome = isStoodInFor
    ? "so this builds on the game as it is shipped"
    : "but these rules still name it";
  const about = (file: GameFile, fate: string, remedy?: Warning["remedy"]) => [
    { told: `Your \`${name}\` ${fate}, ${outcome}.`, occasion: [id, file.id, file.binned], remedy },
  ];
  const deleted = game.files
    .filter((file) => file.binned && [file.name, ...file.formerNames].includes(name))
    .sort((one, other) => other.binned - one.binned);
  const inBin = deleted.find(({ text }) => text);
  if (inBin) return about(inBin, "is in the bin", ["Restore", () => game.recover(inBin.id)]);
  const renamed = formerlyNamed(game, name);
  if (!renamed || renamed.id === id) return deleted[0] ? about(deleted[0], "has been deleted") : [];
  const mend = () => {
    const links = looseLinks((game.file(id) as GameFile).text, game.live);
    game.step("", () =>
      relink(
        game,
        id,
        links.filter((link) => link.name === name),
        renamed.name,
      ),
    );
  };
  return about(renamed, `has become \`${renamed.name}\``, ["Use the new name", mend]);
}

function ofLinks({ game, root }: Desk, shipped: string[]): Warning[] {
  if (!root || !game.files.some((file) => file.binned || file.formerNames.length)) return [];
  const needed = withNeeded({ [root.name]: root.text }, game.live);
  return game.live
    .filter(({ name }) => name in needed)
    .flatMap((file) =>
      looseLinks(file.text, game.live).flatMap((link) => ofLink(game, file, link, shipped)),
    );
}

export function warnOfMissing(desk: Desk, shipped: string[]): void {
  const keyOf = ({ told, occasion }: Warning) => JSON.stringify([desk.game.id, told, occasion]);
  const warnings = [...ofDeleted(desk), ...ofLinks(desk, shipped)];
  const warning = warnings.find((each) => !dismissed.has(keyOf(each)));
  const key = warning ? keyOf(warning) : "";
  const dismiss = () => {
    dismissed.add(key);
    warnOfMissing(desk, shipped);
  };
  redraw(byId("missing"), key, () =>
    warning
      ? [words(warning.told), warning.remedy && button(...warning.remedy), closer(dismiss)]
      : [],
  );
}
