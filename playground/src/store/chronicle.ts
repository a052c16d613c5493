// Decides when a game's text is kept as an earlier version, and which old versions may go.

import type { Edit } from "./edits.ts";
import { type FileCopy, newId, type Version } from "./plain.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const BETWEEN_VERSIONS = 10 * MINUTE;
/** To delete fewer characters in a row is to mend a slip. */
const WORTH_KEEPING = 12;
const ALL_ARE_KEPT_FOR = 30 * DAY;

/** Deletions with no typing between them, and the files as the first one found them. */
interface Erasure {
  files: FileCopy[];
  count: number;
  isKept?: boolean;
  /** Whether other changes have come between, so that `files` may lack what is deleted next. */
  isInterrupted?: boolean;
}

/** Follows the changes that one tab makes to one game. */
export class Chronicle {
  private lastKept = 0;
  private erasure: Erasure | undefined;

  /** `why` is given for a change that always keeps a version. */
  versionBefore(files: FileCopy[], edits: Edit[], why: string): Version | undefined {
    if (!edits.length && !why) return undefined;
    const time = Date.now();
    if (this.erasure?.isKept && this.erasure.isInterrupted) this.erasure = undefined;
    const erasure: Erasure = this.erasure ?? { files, count: 0 };
    for (const { lost } of edits) erasure.count += lost;
    this.erasure = why || edits.some(({ adds }) => adds) ? undefined : erasure;
    const isErased = erasure.count >= WORTH_KEEPING && !erasure.isKept;
    if (!why && !isErased && time - this.lastKept < BETWEEN_VERSIONS) return undefined;
    const kept = isErased && !why ? erasure.files : files;
    erasure.isKept ||= kept === erasure.files;
    this.lastKept = time;
    return {
      id: newId(),
      time,
      why: why || (isErased ? "text was deleted" : "you went on writing"),
      files: kept.map(({ id, name, text }) => ({ id, name, text })),
    };
  }

  interrupt(): void {
    if (this.erasure) this.erasure.isInterrupted = true;
  }
}

/** Of the versions of a day long past, only the last stays. Their times are in order. */
export function isSpare(time: number, next: number | undefined): boolean {
  const dayOf = (each: number) => new Date(each).toDateString();
  return next !== undefined && Date.now() - time > ALL_ARE_KEPT_FOR && dayOf(time) === dayOf(next);
}
