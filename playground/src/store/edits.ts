// What one change has done to the text of a game's files.

import { simpleDiffString } from "lib0/diff";
import type { FileCopy } from "./plain.ts";

const LONGEST_LINE = 80;

export interface Edit {
  id: string;
  /** How many characters are gone. Lines that have only been moved or spaced anew do not count. */
  lost: number;
  adds: boolean;
  /** The start of the line on which it ends. */
  line: string;
}

const squeezedLines = (text: string) => text.replace(/[ \t]+/g, "").split("\n");

function editBetween(id: string, before: string, after: string): Edit {
  const { index, remove, insert } = simpleDiffString(before, after);
  let lost = remove;
  if (remove > 1 && insert) {
    const kept = new Set(squeezedLines(after));
    const gone = squeezedLines(before).filter((line) => !kept.has(line));
    lost = Math.min(remove, gone.join("\n").length);
  }
  const start = after.lastIndexOf("\n", index + insert.trimEnd().length - 1) + 1;
  const [line = ""] = after.slice(start, start + LONGEST_LINE).split("\n");
  return { id, lost, adds: Boolean(insert), line: line.trim().toWellFormed() };
}

export function editsBetween(before: FileCopy[], after: FileCopy[]): Edit[] {
  return before.flatMap(({ id, text }) => {
    const now = after.find((file) => file.id === id)?.text ?? text;
    return now === text ? [] : [editBetween(id, text, now)];
  });
}
