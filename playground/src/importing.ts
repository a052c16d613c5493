// Tables that are pasted, dropped or picked: the offer to import, the preview, and the result.

import { Stopped } from "./compiler.ts";
import { freeName } from "./files.ts";
import { notify } from "./notices.ts";
import { type Choices, preview, type Reading } from "./preview.ts";
import type { Brought, Requests } from "./protocol.ts";
import type { Game } from "./store/game.ts";
import { type GameFile, plainText } from "./store/plain.ts";
import { Stretch } from "./stretch.ts";
import type { Studio } from "./studio.ts";

/** The file that an import is for, whichever is open by the time that it is ready. */
interface Target {
  game: Game;
  id: string;
  pasted?: Stretch;
}

/** `html` is the clipboard's other form of the pasted `text`. */
interface Paste extends Required<Target> {
  text: string;
  html: string;
}

let clipboardHtml = "";

/** The editor takes only a paste's text, and tells of it before the next task. */
export function keepHtml({ clipboardData }: ClipboardEvent): void {
  const html = clipboardData?.getData("text/html") ?? "";
  clipboardHtml = /<(table|ol|ul)\b/i.test(html) ? html : "";
  setTimeout(() => {
    clipboardHtml = "";
  });
}

export function decoded(name: string, bytes: ArrayBuffer, encoding = "utf-8"): string {
  try {
    return plainText(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    const kind = encoding.toUpperCase();
    throw new Error(
      `\`${name}\` is not ${kind} text. Save it again, and choose the encoding UTF-8.`,
    );
  }
}

const fileOf = ({ game, id }: Target) => game.file(id) as GameFile;

/** What the game declares is plain only without the paste. */
function bring({ runner }: Studio, target: Target, given: Requests["bring"][0]) {
  const file = fileOf(target);
  const { from = 0, to = 0 } = target.pasted?.now ?? {};
  const without = { ...file, text: file.text.slice(0, from) + file.text.slice(to) };
  return runner.ask("bring", target.game.toCompile(without), given);
}

async function reading(ask: () => Promise<Brought | null>): Promise<Reading> {
  try {
    return (await ask()) ?? new Error("The pasted text is rules by now, and needs no import.");
  } catch (error) {
    return error as Error;
  }
}

export async function importFile(studio: Studio, name: string, bytes: ArrayBuffer): Promise<void> {
  const target = { game: studio.desk.game, id: studio.desk.file.id };
  const read = ({ encoding, ...options }: Choices) =>
    reading(() => bring(studio, target, { name, text: decoded(name, bytes, encoding), options }));
  const withdraw = notify(`Reading \`${name}\`…`);
  const first = await read({}).finally(withdraw);
  if (first instanceof Stopped) return;
  studio.desk.open(target.game, target.id);
  const brought = await preview(first, read, true);
  if (brought) add(studio, target, brought, name.replace(/\.\w+$/, ""));
}

/** Once the pasted text is edited, the clipboard's HTML no longer says the same. */
function readPaste(studio: Studio, paste: Paste, options: Choices = {}) {
  const { text } = paste.pasted.now;
  if (!text.trim()) throw new Error("The pasted text is gone. Paste it again.");
  const html = text === paste.text ? paste.html : "";
  return bring(studio, paste, { name: "", text, html, options });
}

/** The paste has happened as usual. If the rules cannot hold it as it is, there is an offer. */
export async function offerImport(studio: Studio, from: number, to: number): Promise<void> {
  const { game, file } = studio.desk;
  const text = file.text.slice(from, to);
  if (!text.trim().includes("\n")) return;
  const pasted = new Stretch(game.sharedText(file.id), from, to);
  const paste = { game, id: file.id, pasted, text: pasted.now.text, html: clipboardHtml };
  const check = await studio.checked();
  const at = pasted.now;
  const isAtFault = check?.problems.some(
    (each) =>
      each.severity === "error" &&
      each.file === game.file(file.id)?.name &&
      each.to >= at.from &&
      each.from <= at.to,
  );
  if (!isAtFault) return;
  const look = () => importPaste(studio, paste).catch((error) => notify(error.message));
  const holds = () => game === studio.desk.game && Boolean(pasted.now.text);
  try {
    const brought = await readPaste(studio, paste);
    if (!brought || !holds()) return;
    const question = `That looks like a ${brought.isRuleset ? "chapter" : "table"}. Turn it into rules?`;
    notify(question, ["Import…", look], holds);
  } catch (error) {
    const isTable = /[\t|]/.test(text) && holds() && !(error instanceof Stopped);
    if (isTable) notify((error as Error).message, ["Import…", look], holds);
  }
}

/** It reads the pasted text as it is now, and again if that changes before the answer. */
async function importPaste(studio: Studio, paste: Paste): Promise<void> {
  const { text } = paste.pasted.now;
  const read = (choices: Choices) => reading(() => readPaste(studio, paste, choices));
  const first = await read({});
  if (first instanceof Stopped) return;
  if (text === paste.pasted.now.text) {
    studio.desk.open(paste.game, paste.id);
    const brought = await preview(first, read, false);
    if (!brought) return;
    if (text === paste.pasted.now.text) return add(studio, paste, brought, "tables");
  }
  await importPaste(studio, paste);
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
