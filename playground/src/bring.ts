// What comes in: rule files to open, and tables that are pasted, dropped or picked.

import { Outdated, orNothing } from "./compiler.ts";
import { button, coloured, el, words } from "./dom.ts";
import { freeName } from "./files.ts";
import { forgetLink, MOST_BYTES } from "./link.ts";
import { dismiss, notify, showDialog } from "./notices.ts";
import type { Brought } from "./protocol.ts";
import { isFileName, plainText } from "./shelf.ts";
import type { Studio } from "./studio.ts";

const WORKBOOK = /\.(xlsx?|xlsm|ods|numbers)$/i;

async function textOf(file: File): Promise<string> {
  const name = `\`${file.name}\``;
  if (WORKBOOK.test(file.name)) {
    throw new Error(`${name} is a workbook. Copy its cells and paste them, or save it as CSV.`);
  }
  if (file.size > MOST_BYTES) throw new Error(`${name} is larger than 10 MB. Split it up.`);
  const bytes = await file.arrayBuffer();
  try {
    return plainText(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new Error(`${name} is not UTF-8 text. Save it again, and choose the encoding UTF-8.`);
  }
}

/** Rule files join the open game if it is the designer's own and has no file of their names. */
async function openRules({ shelf }: Studio, picked: File[]): Promise<void> {
  const files: Record<string, string> = {};
  for (const file of picked) files[file.name] = await textOf(file);
  const open = Object.keys(files)[0] as string;
  const clashes = Object.keys(files).some((name) => name in shelf.game.files);
  if (shelf.state === "untouched" || clashes) {
    forgetLink();
    shelf.open({ title: open, files, open });
    shelf.store();
    if (clashes) notify("Opened as a game of its own. What you had is under Games.");
  } else shelf.setFiles({ ...shelf.game.files, ...files }, open);
}

export async function takeFiles(studio: Studio, files: File[]): Promise<void> {
  try {
    const rules = files.filter((file) => isFileName(file.name));
    if (rules.length) await openRules(studio, rules);
    for (const file of files.filter((each) => !rules.includes(each))) {
      const request = { name: file.name, text: await textOf(file) };
      notify(`Reading \`${file.name}\`…`);
      const brought = await studio.runner.ask("bring", studio.shelf.game, request);
      if (brought) await preview(studio, brought, file.name.replace(/\.\w+$/, ""), "");
    }
  } catch (error) {
    if (error instanceof Outdated) return;
    const reasons = (error as Error).message.split("\n");
    showDialog(
      "This cannot be brought in",
      reasons.map((line) => el("p", {}, words(line))),
    );
  }
}

/** The paste has happened as usual. If the rules cannot hold it as it is, there is an offer. */
export async function offerImport(studio: Studio, text: string, from: number): Promise<void> {
  if (!text.trim().includes("\n") || (await studio.built)) return;
  const { game } = studio.shelf;
  const check = await orNothing(studio.checker.ask("check", game, {}));
  const isAtFault = check?.problems.some(
    (each) => each.file === game.open && each.to >= from && each.from <= from + text.length,
  );
  if (!isAtFault) return;
  try {
    // What the game declares is plain only without the paste.
    const before = game.files[game.open]?.replace(text, "") ?? "";
    const files = { ...game.files, [game.open]: before };
    const brought = await studio.runner.ask("bring", { ...game, files }, { name: "", text });
    if (!brought) return;
    const look = () => preview(studio, brought, "tables", text);
    notify(`That looks like a ${brought.isRuleset ? "chapter" : "table"}. Turn it into rules?`, [
      "Import…",
      look,
    ]);
  } catch (error) {
    if (/[\t|]/.test(text) && !(error instanceof Outdated)) notify((error as Error).message);
  }
}

function preview(studio: Studio, brought: Brought, stem: string, pasted: string): Promise<unknown> {
  const accept = () => {
    dialog.close();
    add(studio, brought, stem, pasted);
  };
  const notes = brought.notes.map((note) => el("li", {}, words(note)));
  const body = [
    el("pre", { tabIndex: 0 }, coloured(brought.text, brought.colours)),
    notes.length > 0 && el("h3", {}, "Worth a look"),
    notes.length > 0 && el("ul", { className: "notes" }, ...notes),
  ];
  const yes = button(
    brought.isRuleset ? "Add as a new file" : "Add to my rules",
    accept,
    "primary",
  );
  dismiss();
  const dialog = showDialog("Import", body, yes);
  yes.focus();
  return new Promise((closed) => dialog.addEventListener("close", closed));
}

/** The pasted text makes way, wherever it has moved to. Declarations go to the end of the file. */
function add({ shelf, editor }: Studio, brought: Brought, stem: string, pasted: string): void {
  const at = pasted ? shelf.text.lastIndexOf(pasted) : -1;
  if (at >= 0) editor.replace(at, at + pasted.length, "");
  if (brought.isRuleset) {
    const name = freeName(shelf, stem);
    shelf.setFiles({ ...shelf.game.files, [name]: brought.text }, name);
  } else {
    const kept = shelf.text.trimEnd().length;
    const head = kept ? "" : 'ruleset "My Tables"';
    editor.replace(kept, shelf.text.length, `${head}\n\n${brought.text}`);
  }
}
