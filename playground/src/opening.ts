// Files that are picked or dropped: rule files, a backup, and tables for the importer.

import type { Desk } from "./desk.ts";
import { counted, el, listed, words } from "./dom.ts";
import { formerlyNamed, freeName } from "./files.ts";
import { decoded, importFile } from "./importing.ts";
import { relinked, withNeeded } from "./links.ts";
import { askWhich, notify, showDialog } from "./notices.ts";
import { REFUSAL, reasonsOf } from "./preview.ts";
import { MOST_BYTES } from "./sharing.ts";
import { parseBackup, restoreBackup } from "./store/backup.ts";
import type { Game } from "./store/game.ts";
import { type GameFile, isFileName, stemOf } from "./store/plain.ts";
import type { Studio } from "./studio.ts";

const WORKBOOK = /\.(xlsx?|xlsm|ods|numbers)$/i;
const BACKUP = /\.json$/i;
/** A browser cannot hold much more as one text. */
const LARGEST_BACKUP = 500_000_000;

function bytesOf(file: File): Promise<ArrayBuffer> {
  const name = `\`${file.name}\``;
  if (WORKBOOK.test(file.name)) {
    throw new Error(
      `${name} is a workbook. Copy its cells and paste them, or save a sheet as CSV.`,
    );
  }
  if (/\.zip$/i.test(file.name)) throw new Error(`Unpack ${name}, and open its rule files.`);
  const most = BACKUP.test(file.name) ? LARGEST_BACKUP : MOST_BYTES;
  if (file.size > most) throw new Error(`${name} is larger than ${most / 1e6} MB. Split it up.`);
  return file.arrayBuffer();
}

const textOf = async (file: File) => decoded(file.name, await bytesOf(file));

/** Windows and old habits turn `ferry.rules` into `ferry.rules.txt` and `FERRY.RULES`. */
const asRuleFile = (file: File) =>
  new File([file], file.name.replace(/\.rules(\.txt)?$/i, ".rules"));

/** Foundry's roll tables are JSON too. */
async function isBackup(file: File): Promise<boolean> {
  if (!BACKUP.test(file.name)) return false;
  const text = await file.slice(0, MOST_BYTES).text();
  return !/"results"\s*:/.test(text);
}

/** The file of the game that one from disk is a copy of, to judge by its name. */
function counterpart(game: Game, name: string): GameFile | undefined {
  const same = (spell: (text: string) => string) =>
    game.live.find((file) => spell(file.name) === spell(name));
  return same(String) ?? same((text) => text.toLowerCase()) ?? formerlyNamed(game, name);
}

/** The name that each file from disk gets in the game. No two get the same. */
function namesIn(game: Game, texts: Record<string, string>, keepsBoth: boolean) {
  const names = new Map<string, string>();
  for (const [name, text] of Object.entries(texts)) {
    const own = counterpart(game, name) ?? { name, text };
    const taken = [...names.values(), ...Object.keys(texts).filter((other) => other !== name)];
    const needsAnother = taken.includes(own.name) || (keepsBoth && own.text !== text);
    names.set(name, needsAnother ? freeName(game, stemOf(name), [...taken, name]) : own.name);
  }
  return names;
}

/** Rule files join the open game, unless that is untouched and they have nothing to do with it. */
async function openRules(desk: Desk, picked: File[]): Promise<void> {
  const { game } = desk;
  const texts: Record<string, string> = {};
  for (const file of picked) texts[file.name] = await textOf(file);
  const open = Object.keys(texts)[0] as string;
  const join = (keepsBoth: boolean) => {
    const names = namesIn(game, texts, keepsBoth);
    const named = [...names].map(([name, now]) => {
      const others = new Map([...names].filter(([other]) => other !== name));
      return [now, relinked(texts[name] ?? "", others)];
    });
    game.recover();
    game.overwrite(Object.fromEntries(named), "a file was opened");
    desk.open(game, game.live.find(({ name }) => name === names.get(open))?.id);
  };
  const apart = () => {
    const bundle = { title: stemOf(open), files: withNeeded(texts, game.live), open };
    desk.begin(bundle, "a file").keep();
  };
  const clashes = Object.entries(texts).flatMap(([name, text]) => {
    const own = counterpart(game, name);
    return own && own.text !== text ? [`\`${own.name}\``] : [];
  });
  const needed = withNeeded(texts, game.live);
  if (!game.isKept && !game.live.some(({ name }) => name in needed)) apart();
  else if (!game.isKept || !clashes.length) join(false);
  else {
    const told = `“${game.about.name}” has another text for ${listed(new Set(clashes))}. If you replace it, it is kept as an earlier version.`;
    askWhich(
      "Replace what you have?",
      [el("p", {}, words(told))],
      ["Open as a game of its own", apart],
      ["Keep both", () => join(true)],
      ["Replace", () => join(false), "primary"],
    );
  }
}

async function openBackup(desk: Desk, file: File): Promise<void> {
  const games = parseBackup(file.name, await textOf(file));
  const restored = await restoreBackup(desk.shelf, games);
  const first = restored.find(({ about }) => !about.binned);
  if (first && !desk.game.isKept) desk.open(first);
  const had = games.length - restored.length;
  const news = `Restored ${counted(restored.length, "game")}: see Games.`;
  const others = had ? ` You had ${had.toLocaleString("en")} more already.` : "";
  notify(restored.length ? news + others : "You have all the games of this backup already.");
}

export async function takeFiles(studio: Studio, picked: File[]): Promise<void> {
  const files = picked.map(asRuleFile);
  try {
    const rules = files.filter((file) => isFileName(file.name));
    if (rules.length) await openRules(studio.desk, rules);
    for (const file of files.filter((each) => !rules.includes(each))) {
      if (await isBackup(file)) await openBackup(studio.desk, file);
      else await importFile(studio, file.name, await bytesOf(file));
    }
  } catch (error) {
    showDialog(REFUSAL, reasonsOf(error as Error));
  }
}
