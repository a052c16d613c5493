// The tabs above the editor: turning to, adding, renaming and deleting a game's files.

import { button, byId, fill } from "./dom.ts";
import { askFor, notify } from "./notices.ts";
import { isFileName, type Shelf } from "./shelf.ts";

const withSuffix = (name: string) => `${name.trim().replace(/\.rules$/i, "")}.rules`;

/** This name, or the like of it if a file has it already. */
export function freeName(shelf: Shelf, stem: string): string {
  const plain = stem.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^\P{L}+|_$/gu, "") || "tables";
  for (let number = 1; ; number++) {
    const name = `${plain.slice(0, 60)}${number > 1 ? `_${number}` : ""}.rules`;
    if (!(name in shelf.game.files)) return name;
  }
}

function askForName(shelf: Shelf, title: string, own: string, accept: (name: string) => void) {
  const objection = (typed: string) => {
    const name = withSuffix(typed);
    if (!isFileName(name)) return "Give it a name without slashes, such as `house_rules`.";
    const isTaken = Object.keys(shelf.game.files).some(
      (other) => other !== own && other.toLowerCase() === name.toLowerCase(),
    );
    return isTaken ? `This game has a \`${name}\` already.` : "";
  };
  const suggested = own || freeName(shelf, "house_rules");
  askFor(title, suggested, objection, (typed) => accept(withSuffix(typed)));
}

export function showFiles(shelf: Shelf): void {
  const tabs = Object.keys(shelf.game.files).map((name) => {
    const tab = button(name, () => shelf.turnTo(name), "tab");
    tab.ariaCurrent = name === shelf.game.open ? "true" : null;
    return tab;
  });
  const hadFocus = byId("files").contains(document.activeElement);
  fill(byId("files"), ...tabs);
  if (hadFocus) tabs.find((tab) => tab.ariaCurrent)?.focus();
  byId<HTMLButtonElement>("delete-file").disabled = tabs.length < 2;
}

export function addHouseRules(shelf: Shelf): void {
  askForName(shelf, "New house rules", "", (name) => {
    const { files, open } = shelf.game;
    const advice = "# Change that game here, with `replace` and `amend`, or add to it.";
    const text = `ruleset "House rules"\n  extends "${open}"\n\n${advice}\n`;
    shelf.setFiles({ ...files, [name]: text }, name);
  });
}

export function addPart(shelf: Shelf): void {
  askForName(shelf, "New part", freeName(shelf, "gear"), (name) => {
    const { files, open } = shelf.game;
    const include = (head: string) => `${head}\n  include "${name}"`;
    const owner = { [open]: shelf.text.replace(/^ruleset\b.*/m, include) };
    const text = `# Tables and rules in this file count as part of ${open}.\n`;
    shelf.setFiles({ ...files, ...owner, [name]: text }, name);
  });
}

export function renameFile(shelf: Shelf): void {
  const old = shelf.game.open;
  askForName(shelf, "Rename this file", old, (name) => {
    const files = Object.entries(shelf.game.files);
    const renamed = files.map(([each, text]) => [each === old ? name : each, text]);
    shelf.setFiles(Object.fromEntries(renamed), name);
  });
}

export function deleteFile(shelf: Shelf): void {
  const { key, text } = shelf;
  const { open } = shelf.game;
  const { [open]: _, ...others } = shelf.game.files;
  shelf.setFiles(others, Object.keys(others)[0] as string);
  const undo = () => {
    const name = open in shelf.game.files ? freeName(shelf, open) : open;
    if (key === shelf.key) shelf.setFiles({ ...shelf.game.files, [name]: text }, name);
    else shelf.open({ title: open, files: { [open]: text }, open });
  };
  notify(`Deleted \`${open}\`.`, ["Undo", undo]);
}
