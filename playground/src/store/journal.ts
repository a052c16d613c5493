// The write-ahead log. A browser drops a write to the database if the tab closes first, but it
// writes to localStorage at once. So each change lies there until the database has it.
//
// A game of format 1 lies in localStorage too, and is read as one more entry.

import { fromBase64, toBase64, toHexString } from "lib0/buffer";
import { digest } from "lib0/hash/sha256";
import { type Change, firstUpdate } from "./game.ts";
import { attempt, contentsOf, newId, parseBundle } from "./plain.ts";

export interface Entry {
  key: string;
  json: string;
}

const CHANGE = "rules-dsl/change/";
const FORMAT_1 = "rules-dsl/game/";

/** Keys sort by time, since Yjs is slow to take updates out of order. */
export const entryOf = (change: Change): Entry => ({
  key: `${CHANGE}${Date.now()}/${newId()}`,
  json: JSON.stringify({ ...change, update: toBase64(change.update) }),
});

/** Throws if the entry is damaged. */
export function changeOf({ key, json }: Entry): Change {
  if (key.startsWith(CHANGE)) {
    const change = JSON.parse(json);
    return { ...change, update: fromBase64(change.update) };
  }
  const bundle = parseBundle(json);
  const contents = contentsOf(bundle, "", bundle.changed);
  // An older page may write this key again. That is then another game, and neither is lost.
  const game = toHexString(digest(new TextEncoder().encode(key + json)));
  return { game, update: firstUpdate(contents), touch: contents.touch };
}

export function readEntries(): Entry[] {
  const all = attempt(() => Object.entries<string>(localStorage)) ?? [];
  return all
    .filter(([key]) => key.startsWith(CHANGE) || key.startsWith(FORMAT_1))
    .map(([key, json]) => ({ key, json }))
    .sort((one, other) => (one.key < other.key ? -1 : 1));
}

/** Whether the browser took it. */
export const writeEntry = ({ key, json }: Entry): boolean =>
  attempt(() => {
    localStorage.setItem(key, json);
    return true;
  }) ?? false;

export function eraseEntry({ key, json }: Entry): void {
  attempt(() => localStorage.getItem(key) === json && localStorage.removeItem(key));
}
