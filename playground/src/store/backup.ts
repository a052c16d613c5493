// Every game, with its bin and its earlier versions, as one JSON file of plain text.

import type { Game } from "./game.ts";
import {
  areSame,
  type Contents,
  type FileCopy,
  isFileName,
  plainText,
  type Version,
} from "./plain.ts";
import type { Shelf } from "./shelf.ts";

const KIND = "rules-dsl playground backup";
const FORMAT = 1;

interface Backed extends Contents {
  versions: Version[];
}

export async function backupOf(shelf: Shelf): Promise<string> {
  await shelf.catchUp();
  const games: Backed[] = [];
  for (const { id } of shelf.cards) {
    const { about, files, touch } = shelf.find(id) as Game;
    games.push({ about, files, touch, versions: await shelf.versionsOf(id) });
  }
  return JSON.stringify({ kind: KIND, format: FORMAT, games }, null, 1);
}

/** Throws a message for the designer, so that nothing is restored in part. */
export function parseBackup(name: string, json: string): Backed[] {
  const refusal = (words: string) => new Error(`\`${name}\` ${words}`);
  if (!json.includes(KIND))
    throw refusal("is not a backup of the playground. Make one under Games.");
  try {
    const { format, games } = JSON.parse(json);
    if (format === FORMAT) return games.map(checkedGame);
  } catch {
    throw refusal("is damaged or cut short. Try another copy, or an earlier backup.");
  }
  throw refusal("is from a newer playground. Open it there.");
}

function checkedFile({ id, name, text }: FileCopy): FileCopy {
  if (!isFileName(name)) throw new TypeError("not a file");
  return { id: String(id), name, text: plainText(text) };
}

const checkedTime = (time: number) => new Date(time).getTime() || 0;

function checkedGame({ about, files, touch, versions }: Backed): Backed {
  if (!files.length || new Set(files.map(({ id }) => String(id))).size < files.length) {
    throw new TypeError("not a game");
  }
  return {
    about: {
      name: String(about.name),
      isNamed: Boolean(about.isNamed),
      origin: String(about.origin),
      begun: checkedTime(about.begun),
      binned: checkedTime(about.binned),
    },
    files: files.map((file) => ({
      ...checkedFile(file),
      binned: checkedTime(file.binned),
      isSettled: Boolean(file.isSettled),
      formerNames: file.formerNames.filter(isFileName),
    })),
    touch: { time: checkedTime(touch.time), file: String(touch.file), line: String(touch.line) },
    versions: versions.map(({ id, time, why, files }) => ({
      id: String(id),
      time: checkedTime(time),
      why: String(why),
      files: files.map(checkedFile),
    })),
  };
}

/** Gives the games that were missing. One that has changed since comes back beside its later self. */
export async function restoreBackup(shelf: Shelf, games: Backed[]): Promise<Game[]> {
  await shelf.catchUp();
  const here = shelf.cards;
  const restored: Game[] = [];
  for (const { versions, ...contents } of games) {
    const { about, files } = contents;
    const selves = here
      .filter((card) => card.about.begun === about.begun)
      .map(({ id }) => shelf.find(id) as Game);
    const live = files.filter((file) => !file.binned);
    const same = selves.find((game) => areSame(game.files, files) && areSame(game.live, live));
    const named = selves.length && { name: `${about.name}, from a backup`, isNamed: true };
    const game = same ?? shelf.begin({ ...contents, about: { ...about, ...named } });
    if (!same) game.keep();
    if (!same || (game.about.binned && !about.binned)) restored.push(game);
    if (game.about.binned && !about.binned) game.describe({ binned: 0 });
    const known = new Set((await shelf.versionsOf(game.id)).map(({ id }) => id));
    for (const version of versions) if (!known.has(version.id)) game.keepVersion(version);
    await shelf.save();
  }
  return restored;
}
