// Tables that are pasted, dropped or picked: the offer to import, the preview, and the result.

import { Stopped } from "./compiler.ts";
import { coloured, el, words } from "./dom.ts";
import { freeName } from "./files.ts";
import { askWhich, notify, showDialog } from "./notices.ts";
import type { Brought } from "./protocol.ts";
import type { Game } from "./store/game.ts";
import type { GameFile } from "./store/plain.ts";
import { Stretch } from "./stretch.ts";
import type { Studio } from "./studio.ts";

/** The file that an import is for, whichever is open by the time that it is ready. */
interface Target {
  game: Game;
  id: string;
  pasted?: Stretch;
}

export function showRefusal({ message }: Error): void {
  const reasons = message.split("\n").map((line) => el("p", {}, words(line)));
  showDialog("This cannot be brought in", reasons);
}

const fileOf = ({ game, id }: Target) => game.file(id) as GameFile;

/** What the game declares is plain only without the paste. */
function bring({ runner }: Studio, target: Target, name: string, text: string) {
  const file = fileOf(target);
  const { from = 0, to = 0 } = target.pasted?.now ?? {};
  const without = { ...file, text: file.text.slice(0, from) + file.text.slice(to) };
  return runner.ask("bring", target.game.toCompile(without), { name, text });
}

export async function importFile(studio: Studio, name: string, text: string): Promise<void> {
  const target = { game: studio.desk.game, id: studio.desk.file.id };
  const withdraw = notify(`Reading \`${name}\`…`);
  const brought = await bring(studio, target, name, text).finally(withdraw);
  if (brought && (await isWanted(studio, target, brought))) {
    add(studio, target, brought, name.replace(/\.\w+$/, ""));
  }
}

/** The paste has happened as usual. If the rules cannot hold it as it is, there is an offer. */
export async function offerImport(studio: Studio, from: number, to: number): Promise<void> {
  const { game, file } = studio.desk;
  const text = file.text.slice(from, to);
  if (!text.trim().includes("\n")) return;
  const target = { game, id: file.id, pasted: new Stretch(game.sharedText(file.id), from, to) };
  const check = await studio.checked();
  const at = target.pasted.now;
  const isAtFault = check?.problems.some(
    (each) =>
      each.severity === "error" &&
      each.file === game.file(file.id)?.name &&
      each.to >= at.from &&
      each.from <= at.to,
  );
  if (!isAtFault) return;
  try {
    const brought = await bring(studio, target, "", target.pasted.now.text);
    if (!brought || game !== studio.desk.game) return;
    const question = `That looks like a ${brought.isRuleset ? "chapter" : "table"}. Turn it into rules?`;
    const look = () => importPasted(studio, target).catch(showRefusal);
    const holds = () => game === studio.desk.game && Boolean(target.pasted.now.text);
    notify(question, ["Import…", look], holds);
  } catch (error) {
    if (/[\t|]/.test(text) && !(error instanceof Stopped)) notify((error as Error).message);
  }
}

/** It reads the pasted text as it is now, and again if that changes before the answer. */
async function importPasted(studio: Studio, target: Required<Target>): Promise<void> {
  const { text } = target.pasted.now;
  if (!text.trim()) throw new Error("The pasted text is gone. Paste it again.");
  const brought = await bring(studio, target, "", text);
  if (!brought) throw new Error("The pasted text is rules by now, and needs no import.");
  if (text === target.pasted.now.text && !(await isWanted(studio, target, brought))) return;
  if (text === target.pasted.now.text) add(studio, target, brought, "tables");
  else await importPasted(studio, target);
}

function isWanted(
  { desk }: Studio,
  { game, id, pasted }: Target,
  brought: Brought,
): Promise<boolean> {
  desk.open(game, id);
  const notes = brought.notes.map((note) => el("li", {}, words(note)));
  const fate =
    pasted && "It takes the place of what you pasted, which stays under Earlier versions.";
  const body = [
    el("p", {}, brought.isRuleset && "A chapter's prose is left out. ", fate),
    el("pre", { tabIndex: 0 }, coloured(brought.text, brought.colours)),
    notes.length > 0 && el("h3", {}, "Worth a look"),
    notes.length > 0 && el("ul", { className: "notes" }, ...notes),
  ];
  return new Promise((answer) => {
    const yes = brought.isRuleset ? "Add as a new file" : "Add to my rules";
    const dialog = askWhich("Import", body, [yes, () => answer(true), "primary"]);
    dialog.addEventListener("close", () => answer(false));
  });
}

/** The pasted text makes way. Declarations go to the end of the file. */
function add({ desk, editor }: Studio, target: Target, brought: Brought, stem: string): void {
  const { game, id } = target;
  const { from = 0, to = 0 } = target.pasted?.now ?? {};
  const whole = fileOf(target).text;
  desk.open(game, id);
  const removal = { from, to, insert: "" };
  if (brought.isRuleset) {
    editor.replace(removal);
    desk.turnTo(game.add(freeName(game, stem), brought.text));
    return;
  }
  const kept = (whole.slice(0, from) + whole.slice(to)).trimEnd().length;
  const insert = `${kept ? "" : 'ruleset "My Tables"'}\n\n${brought.text}`;
  if (kept <= from) editor.replace({ from: kept, to: whole.length, insert });
  else editor.replace(removal, { from: kept + to - from, to: whole.length, insert });
}
