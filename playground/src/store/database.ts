// Where games last: IndexedDB, with a record for each game and one for each earlier version.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { isSpare } from "./chronicle.ts";
import type { Card, Version } from "./plain.ts";

/** `state` is the game's Yjs document. The rest is there so that a list need not read it. */
export interface Stored extends Card {
  state: Uint8Array;
}

interface Schema extends DBSchema {
  games: { key: string; value: Stored };
  versions: { key: [game: string, time: number, id: string]; value: Version };
}

/** Format 1 lay in localStorage: see `journal.ts`. */
const FORMAT = 2;

let opened: IDBPDatabase<Schema> | undefined;

export async function openDatabase(): Promise<IDBPDatabase<Schema>> {
  const forget = () => {
    opened = undefined;
  };
  opened ??= await openDB<Schema>("rules-dsl", FORMAT, {
    upgrade(empty) {
      empty.createObjectStore("games", { keyPath: "id" });
      empty.createObjectStore("versions");
    },
    // A later release, in another tab, is waiting to upgrade it.
    blocking(_from, _to, { target }) {
      (target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  return opened;
}

const versionsOf = (game: string) => IDBKeyRange.bound([game], [game, Infinity]);

export const readGames = async () => (await openDatabase()).getAll("games");

export const readVersions = async (game: string) =>
  (await openDatabase()).getAll("versions", versionsOf(game));

/** Reads, merges and writes in one transaction, so no other tab can write in between. */
export async function writeGame(
  id: string,
  merged: (stored: Stored | undefined) => { game: Stored; versions: Version[] },
): Promise<void> {
  const options = { durability: "strict" } as const;
  const transaction = (await openDatabase()).transaction(
    ["games", "versions"],
    "readwrite",
    options,
  );
  const [games, older] = [transaction.objectStore("games"), transaction.objectStore("versions")];
  const write = async () => {
    const { game, versions } = merged(await games.get(id));
    for (const version of versions) await older.put(version, [id, version.time, version.id]);
    await games.put(game);
    const keys = versions.length ? await older.getAllKeys(versionsOf(id)) : [];
    for (const [at, key] of keys.entries()) {
      if (isSpare(key[1], keys[at + 1]?.[1])) await older.delete(key);
    }
  };
  await Promise.all([write(), transaction.done]);
}

export async function eraseGame(id: string): Promise<void> {
  const transaction = (await openDatabase()).transaction(["games", "versions"], "readwrite");
  await Promise.all([
    transaction.objectStore("games").delete(id),
    transaction.objectStore("versions").delete(versionsOf(id)),
    transaction.done,
  ]);
}
