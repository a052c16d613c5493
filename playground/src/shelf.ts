// The games that this browser has saved, and the one that is open.

import type { Game } from "./protocol.ts";

const PREFIX = "rules-dsl/game/";
const OPEN_IN_THIS_TAB = "rules-dsl/open";

export interface Saved extends Game {
  changed: number;
}

export interface Listener {
  /** Another game or file is open, or the text has changed outside the editor. */
  replaced(isOtherGame: boolean): void;
  stored(): void;
  forked(): void;
}

export const isFileName = (name: string) => /^[^/\\\p{Cc}.][^/\\\p{Cc}]{0,99}\.rules$/u.test(name);

/** The compiler's offsets count a text with plain line ends and no byte order mark. */
export const plainText = (text: string) => text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");

/** A game from storage or from a link. Throws if it is none. */
export function parseGame(json: string): Saved {
  const { title, files, open, changed } = JSON.parse(json);
  const entries = Object.entries<string>(files).map(([name, text]) => [name, plainText(text)]);
  const names = Object.keys(files);
  if (!names.every(isFileName) || !names.includes(open)) throw new TypeError("not a game");
  return { title: String(title), files: Object.fromEntries(entries), open, changed: +changed || 0 };
}

/** A browser may refuse even to hand out its storage. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const newKey = () => PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

export class Shelf {
  key = newKey();
  /** What this tab last read or wrote. A game is not stored until it is changed. */
  private seen: string | null = null;
  /** The games that the browser would not store. They last as long as the tab. */
  private readonly unstored = new Map<string, Saved>();

  constructor(
    public game: Game,
    private readonly listener: Listener,
  ) {
    addEventListener("storage", ({ key }) => key === this.key && this.followOtherTab());
    addEventListener("beforeunload", (event) => this.unstored.size && event.preventDefault());
  }

  get text(): string {
    return this.game.files[this.game.open] ?? "";
  }

  get state(): "untouched" | "saved" | "unsaved" {
    if (this.unstored.has(this.key)) return "unsaved";
    return this.seen ? "saved" : "untouched";
  }

  /** By key, the latest first. */
  all(): Map<string, Saved> {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const games = keys.flatMap((key): [string, Saved][] => {
      const game = key.startsWith(PREFIX) && attempt(() => parseGame(localStorage[key]));
      return game ? [[key, game]] : [];
    });
    const merged = new Map([...games, ...this.unstored]);
    return new Map([...merged].sort(([, one], [, other]) => other.changed - one.changed));
  }

  /** Opens what this tab had open, or else the game that was changed last. */
  resume(): void {
    const saved = this.all();
    const own = attempt(() => sessionStorage.getItem(OPEN_IN_THIS_TAB));
    const key = own && saved.has(own) ? own : [...saved.keys()][0];
    this.open(saved.get(key ?? "") ?? this.game, key);
  }

  /** Without a key it is a new game, which can overwrite no other. */
  open(game: Game, key = newKey()): void {
    this.key = key;
    this.game = game;
    this.seen = attempt(() => localStorage.getItem(key)) ?? null;
    attempt(() => sessionStorage.setItem(OPEN_IN_THIS_TAB, key));
    this.listener.replaced(true);
  }

  type(text: string): void {
    this.game = { ...this.game, files: { ...this.game.files, [this.game.open]: text } };
    this.store();
  }

  turnTo(open: string): void {
    this.game = { ...this.game, open };
    if (this.state !== "untouched") this.store();
    this.listener.replaced(false);
  }

  setFiles(files: Game["files"], open: string): void {
    this.game = { ...this.game, files, open };
    this.store();
    this.listener.replaced(false);
  }

  retitle(title: string): void {
    if (title === this.game.title) return;
    this.game = { ...this.game, title };
    if (this.state !== "untouched") this.store();
  }

  remove(key: string): void {
    this.unstored.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  store(): void {
    const saved = { ...this.game, changed: Date.now() };
    try {
      const there = localStorage.getItem(this.key);
      if (there && there !== this.seen && this.differsFromSeen(there)) {
        this.key = newKey();
        sessionStorage.setItem(OPEN_IN_THIS_TAB, this.key);
        this.listener.forked();
      }
      const json = JSON.stringify(saved);
      localStorage.setItem(this.key, json);
      this.seen = json;
      this.unstored.delete(this.key);
    } catch {
      this.unstored.set(this.key, saved);
    }
    this.listener.stored();
  }

  /** A tab that slept may have missed another tab's changes, and must not write over them. */
  private differsFromSeen(json: string): boolean {
    const filesOf = (text: string) => JSON.stringify(JSON.parse(text).files);
    return !this.seen || filesOf(json) !== filesOf(this.seen);
  }

  private followOtherTab(): void {
    const json = localStorage.getItem(this.key);
    const theirs = json && attempt(() => parseGame(json));
    if (this.state === "unsaved") return;
    this.seen = json;
    if (theirs && JSON.stringify(theirs.files) !== JSON.stringify(this.game.files)) {
      const open = this.game.open in theirs.files ? this.game.open : theirs.open;
      this.game = { ...theirs, open };
      this.listener.replaced(false);
    }
    this.listener.stored();
  }
}
