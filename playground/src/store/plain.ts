// Games as plain data, and the checks on such data that comes from outside.

import type { Bundle } from "../protocol.ts";

/** A file keeps its `id` when it is renamed. */
export interface FileCopy {
  id: string;
  name: string;
  text: string;
}

/** Times are milliseconds since 1970, and `binned` is 0 for what is not in the bin. */
export interface GameFile extends FileCopy {
  binned: number;
  /** Whether the designer chose its name or has exported it, so that the name must stay. */
  isSettled: boolean;
  /** Text that comes back from an undo or from disk may still call it by one of these. */
  formerNames: string[];
}

export interface About {
  name: string;
  /** Until then, the name is the title in the first file. */
  isNamed: boolean;
  /** Follows "From", as in "From a shared link". */
  origin: string;
  begun: number;
  binned: number;
}

/** The last change: when, in which file, and what its line then said. */
export interface Touch {
  time: number;
  file: string;
  line: string;
}

export interface Contents {
  about: About;
  files: GameFile[];
  touch: Touch;
}

/** What a list needs to know of a game. */
export interface Card extends Omit<Contents, "files"> {
  id: string;
  files: (Omit<GameFile, "text"> & { isEmpty: boolean })[];
}

/** The files of a game as they were until `time`. */
export interface Version {
  id: string;
  time: number;
  why: string;
  files: FileCopy[];
}

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

export const isFileName = (name: string) => /^[^/\\\p{Cc}.][^/\\\p{Cc}]{0,99}\.rules$/u.test(name);

export const stemOf = (name: string) => name.replace(/\.rules$/i, "");

/** The compiler's offsets count a text with plain line ends and no byte order mark. */
export const plainText = (text: string) => text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");

/** The first of `spell(1)`, `spell(2)` and so on that is not taken. */
function firstFree(taken: string[], spell: (number: number) => string): string {
  let number = 1;
  while (taken.includes(spell(number))) number++;
  return spell(number);
}

export const freeFileName = (name: string, taken: string[]) =>
  firstFree(taken, (number) =>
    number > 1 ? `${stemOf(name).slice(0, 90)}_${number}.rules` : name,
  );

export const freeGameName = (name: string, taken: string[]) =>
  firstFree(taken, (number) => (number > 1 ? `${name} (${number})` : name));

/** From a link, or from a store of format 1, where `open` may name no file. Throws if it is none. */
export function parseBundle(json: string): Bundle & { changed: number } {
  const { title, files, open, changed } = JSON.parse(json);
  const entries = Object.entries<string>(files).map(([name, text]) => [name, plainText(text)]);
  const names = Object.keys(files);
  if (!names.length || !names.every(isFileName)) throw new TypeError("not a game");
  return { title: String(title), files: Object.fromEntries(entries), open, changed: +changed || 0 };
}

export function contentsOf(bundle: Bundle, origin: string, time = Date.now()): Contents {
  const files = Object.entries(bundle.files).map(([name, text], at) => ({
    id: `${at}`,
    name,
    text,
    binned: 0,
    isSettled: false,
    formerNames: [],
  }));
  return {
    about: { name: bundle.title, isNamed: false, origin, begun: time, binned: 0 },
    files,
    touch: { time, file: files.find(({ name }) => name === bundle.open)?.id ?? "0", line: "" },
  };
}

export const textsOf = (files: FileCopy[]) =>
  Object.fromEntries(files.map(({ name, text }) => [name, text]));

export const areSame = (one: FileCopy[], other: FileCopy[]) =>
  one.length === other.length &&
  one.every(({ name, text }, at) => name === other[at]?.name && text === other[at].text);

/** A browser may refuse even to hand out its storage. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
