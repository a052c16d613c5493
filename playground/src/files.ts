// The tabs above the editor: turning to, adding, renaming and deleting a game's files.

import type { Desk } from "./desk.ts";
import { button, byId, redraw } from "./dom.ts";
import { inclusion, type Link, linksIn, linksTo, looseLinks, quoted } from "./links.ts";
import { askFor, notify } from "./notices.ts";
import type { Game } from "./store/game.ts";
import { freeFileName, type GameFile, isFileName, stemOf } from "./store/plain.ts";

const withSuffix = (name: string) => `${stemOf(name.trim())}.rules`;

/** This name, or the like of it if a file has it already. */
export function freeName({ live }: Game, words: string, alsoTaken: string[] = []): string {
  const stem = words.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^\P{L}+|_$/gu, "") || "tables";
  const taken = [...live.map(({ name }) => name), ...alsoTaken].map((name) => name.toLowerCase());
  return freeFileName(`${stem.slice(0, 60).toLowerCase()}.rules`, taken);
}

/** Another tab may change the game while the question is open, so files go by their ids. */
function askForName(
  game: Game,
  title: string,
  suggested: string,
  accept: (name: string) => void,
  ownId = "",
): void {
  const objection = (typed: string) => {
    const name = withSuffix(typed);
    if (!isFileName(name)) return "Give it a name without slashes, such as `house_rules`.";
    const isTaken = game.live.some(
      (other) => other.id !== ownId && other.name.toLowerCase() === name.toLowerCase(),
    );
    return isTaken ? `This game has a \`${name}\` already.` : "";
  };
  askFor(title, suggested, objection, (typed) => accept(withSuffix(typed)));
}

export function showFiles(desk: Desk): void {
  const { game, file: open } = desk;
  const files = game.card.files.filter(({ id, binned }) => !binned || id === open.id);
  const holder = byId("files");
  const hadFocus = holder.contains(document.activeElement);
  redraw(holder, [game.id, open.id, files], () =>
    files.map(({ id, name, binned }) => {
      const tab = button(name, () => desk.turnTo(id), binned ? "tab binned" : "tab");
      tab.ariaCurrent = id === open.id ? "true" : null;
      return tab;
    }),
  );
  if (hadFocus && !holder.contains(document.activeElement)) {
    holder.querySelector<HTMLElement>("[aria-current]")?.focus();
  }
  byId<HTMLButtonElement>("delete-file").disabled = files.length < 2 || Boolean(open.binned);
}

/** Adds a file that belongs to the open ruleset. `write` gives its text. */
function addFile(
  desk: Desk,
  title: string,
  stem: string,
  write: (root: GameFile, name: string) => string,
): void {
  const { game, root, file } = desk;
  if (!root) {
    const advice = 'Turn to one that has, or begin this one with `ruleset "Title"`.';
    notify(`\`${file.name}\` has no \`ruleset\` line, and no file includes it. ${advice}`);
    return;
  }
  askForName(game, title, freeName(game, stem), (name) => {
    game.recover(root.id);
    const id = game.step("", () => game.add(name, write(game.file(root.id) as GameFile, name)));
    desk.open(game, id);
  });
}

const HOUSE_ADVICE = "# Change that game here, with `replace` and `amend`, or add to it.\n";

export function addHouseRules(desk: Desk, body = HOUSE_ADVICE): void {
  const write = ({ name }: GameFile) =>
    `ruleset "House rules"\n  extends ${quoted(name)}\n\n${body}`;
  addFile(desk, "New house rules", "house_rules", write);
}

export function addPart(desk: Desk): void {
  const { game } = desk;
  addFile(desk, "New part", "gear", (root, name) => {
    const { from, insert } = inclusion(root.text, name);
    const isIncluded = looseLinks(root.text, game.live).some((link) => link.name === name);
    if (!isIncluded) game.edit(root.id, from, from, insert);
    return "# Tables and rules in this file count as part of the ruleset that includes it.\n";
  });
}

export function relink(game: Game, id: string, links: Link[], name: string): void {
  for (const { from, to } of links.toReversed()) game.edit(id, from, to, quoted(name));
}

/** Every line that names the file follows, also in the bin, from where its file may come back. */
export function rename(game: Game, id: string, name: string, isSettled = true): void {
  const file = game.file(id) as GameFile;
  const isNamesake = file.binned && game.live.some((other) => other.name === file.name);
  const others = name === file.name || isNamesake ? [] : game.files;
  const formerNames = [...new Set([...file.formerNames, file.name])].filter(
    (each) => each !== name,
  );
  game.step("", () => {
    for (const other of others) relink(game, other.id, linksTo(file, other), name);
    game.mark(id, { name, formerNames, isSettled });
  });
}

export const formerlyNamed = ({ live }: Game, name: string) =>
  live.findLast(({ formerNames }) => formerNames.includes(name));

/** An undo that brings back a line with a file's old name takes back the rename too. */
export function followUndo({ game, file }: Desk, textBefore: string): void {
  const known = linksIn(textBefore).map(({ name }) => name);
  for (const { name } of linksIn(file.text).filter((link) => !known.includes(link.name))) {
    const renamed = formerlyNamed(game, name);
    if (!renamed || renamed.id === file.id) continue;
    if (game.live.some((other) => other.name === name)) {
      notify(
        `\`${name}\` is another file by now. The one that had this name is \`${renamed.name}\`.`,
      );
    } else {
      rename(game, renamed.id, name, false);
      notify(`\`${renamed.name}\` is named \`${name}\` again, as this file calls it.`);
    }
  }
}

export function renameFile({ game, file: { id, name } }: Desk): void {
  askForName(game, "Rename this file", name, (to) => rename(game, id, to), id);
}
