// The `extends` and `include` lines that tie a game's files together.
//
// This is all that the page knows of the language. It does not ask the compiler, since a file and
// the lines that name it must change in one step, also while the compiler is starting or has failed.

import type { FileCopy } from "./store/plain.ts";

const LINK = /^[ \t]*(extends|include)[ \t]*("(?:[^"\n]|"")*"|[“”].*?”|„.*?“|'.*?'|‘.*?’)/gm;
/** The `ruleset` line, and the indentation of the lines that belong to it. */
const HEAD = /^ruleset\b.*(?=(?:\n[ \t]*(?:#.*)?)*\n([ \t]+)[^\s#]|$)/m;

export interface Link {
  keyword: string;
  /** The file that it names, with its ending. */
  name: string;
  /** Without an ending, `extends` falls back on the shipped game of that name. */
  mayBeShipped: boolean;
  from: number;
  to: number;
}

export const quoted = (name: string) => `"${name.replace(/["{}]/g, "$&$&")}"`;

export function linksIn(text: string): Link[] {
  return [...text.matchAll(LINK)].map(({ 0: whole, 1: keyword = "", 2: words = "", index }) => {
    const path = words.slice(1, -1).replace(/^(\.\/)+|(["”{}])\2/g, "$2");
    const to = index + whole.length;
    const hasEnding = path.endsWith(".rules");
    const name = hasEnding ? path : `${path}.rules`;
    const mayBeShipped = keyword === "extends" && !hasEnding;
    return { keyword, name, mayBeShipped, from: to - words.length, to };
  });
}

/** The text after each file in `names` has got its new name. */
export function relinked(text: string, names: Map<string, string>): string {
  return linksIn(text).reduceRight((whole, { name, from, to }) => {
    const now = names.get(name) ?? name;
    return now === name ? whole : whole.slice(0, from) + quoted(now) + whole.slice(to);
  }, text);
}

/** A house copy of a shipped game may have its name, and does not then name itself. */
export const linksTo = (target: FileCopy, file: FileCopy) =>
  file.id === target.id ? [] : linksIn(file.text).filter(({ name }) => name === target.name);

/** The ruleset that a file is, or is a part of. A part that nothing includes has none. */
export function rootOf<File extends FileCopy>(open: File, files: File[]): File | undefined {
  const includesIt = (file: File) => linksTo(open, file).some((link) => link.keyword === "include");
  return HEAD.test(open.text)
    ? open
    : files.find((file) => HEAD.test(file.text) && includesIt(file));
}

/** Where a ruleset gets a further `include`: below the others, in the order of the tabs. */
export function inclusion(text: string, name: string): { from: number; insert: string } {
  const head = HEAD.exec(text);
  const last = Math.max(head ? head.index + head[0].length : 0, linksIn(text).at(-1)?.to ?? 0);
  const from = `${text}\n`.indexOf("\n", last);
  return { from, insert: `\n${head?.[1] ?? "  "}include ${quoted(name)}` };
}

/** These files, and those of `others` that they need. */
export function withNeeded(texts: Record<string, string>, others: FileCopy[]): typeof texts {
  const named = Object.values(texts).flatMap((text) => linksIn(text).map(({ name }) => name));
  const needed = others.find(({ name }) => named.includes(name) && !(name in texts));
  return needed ? withNeeded({ ...texts, [needed.name]: needed.text }, others) : texts;
}

/** The lines of a text that name none of these files. */
export const looseLinks = (text: string, files: FileCopy[]) =>
  linksIn(text).filter(({ name }) => !files.some((file) => file.name === name));
