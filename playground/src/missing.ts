// The line above the editor, for when what is open has been deleted, or names a file that has gone.

import type { Desk } from "./desk.ts";
import { button, byId, closer, redraw, words } from "./dom.ts";
import { formerlyNamed, relink } from "./files.ts";
import { looseLinks, withNeeded } from "./links.ts";

interface Warning {
  told: string;
  remedy?: [label: string, act: () => void];
}

const dismissed = new Set<string>();

function ofDeleted({ game, file }: Desk): Warning | undefined {
  if (!game.about.binned && !file.binned) return undefined;
  const isForGood = game.about.binned ? !game.isKept : !file.text;
  const fate = isForGood ? "has been deleted" : "is in the bin";
  const told = `This ${game.about.binned ? "game" : "file"} ${fate}. Typing here brings it back.`;
  return { told, remedy: ["Restore", () => game.recover(file.id)] };
}

/** The compiler reports a missing file, but not that a shipped game stands in for it. */
function ofLinks({ game, root }: Desk, shipped: string[]): Warning | undefined {
  const binned = game.files.filter((each) => each.binned);
  if (!root || !(binned.length || game.live.some((each) => each.formerNames.length))) return;
  const needed = withNeeded({ [root.name]: root.text }, game.live);
  for (const { id, text } of game.live.filter(({ name }) => name in needed)) {
    for (const { name, mayBeShipped } of looseLinks(text, game.live)) {
      const outcome =
        mayBeShipped && shipped.includes(name)
          ? "so this builds on the game as it is shipped"
          : "but these rules still name it";
      const deleted = binned.findLast((each) => each.name === name);
      const renamed = formerlyNamed(game, name);
      const mend = () => {
        const links = looseLinks(game.file(id)?.text ?? "", game.live);
        game.step("", () =>
          relink(
            game,
            id,
            links.filter((link) => link.name === name),
            renamed?.name ?? name,
          ),
        );
      };
      if (deleted?.text) {
        return {
          told: `Your \`${name}\` is in the bin, ${outcome}.`,
          remedy: ["Restore", () => game.recover(deleted.id)],
        };
      }
      if (renamed && renamed.id !== id) {
        return {
          told: `Your \`${name}\` has become \`${renamed.name}\`, ${outcome}.`,
          remedy: ["Use the new name", mend],
        };
      }
      if (deleted) return { told: `Your \`${name}\` has been deleted, ${outcome}.` };
    }
  }
  return undefined;
}

export function warnOfMissing(desk: Desk, shipped: string[]): void {
  const warning = ofDeleted(desk) ?? ofLinks(desk, shipped);
  const key = `${desk.game.id} ${desk.file.id} ${warning?.told}`;
  const dismiss = () => {
    dismissed.add(key);
    warnOfMissing(desk, shipped);
  };
  redraw(byId("missing"), [key, dismissed.has(key)], () =>
    warning && !dismissed.has(key)
      ? [words(warning.told), warning.remedy && button(...warning.remedy), closer(dismiss)]
      : [],
  );
}
