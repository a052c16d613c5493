// Keeps a game's values in localStorage, each under a key of its own, so that two tabs never
// overwrite each other's rolls or members. What the browser refuses is held until the page closes.

/** @import { Value } from "../game.js" */
/** @typedef {Map<string, unknown>} Changes null removes a value */

// What may make room for anything else, the oldest first.
export const EXPENDABLE = "steps ";

const TAB = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
let lastKey = 0;

// Keys of one kind sort by when they were made.
export function newName(time = Date.now(), place = lastKey++, tab = TAB) {
  return [...[time, place].map((number) => number.toString(36).padStart(9, "0")), tab].join("-");
}

export class Memory {
  /** @type {Map<string, string>} */
  texts = new Map();
  /** @type {Set<string>} */
  unsaved = new Set();
  /** @type {Set<(keys: string[]) => void>} */
  watchers = new Set();

  /** @param {string} game */
  constructor(game, format = 2) {
    this.prefix = `rules-dsl screen ${format} ${game} `;
    this.read(this.storedKeys());
  }

  // From now on, what other tabs keep shows here too.
  followTabs() {
    const catchUp = () => this.read([...this.texts.keys(), ...this.storedKeys()]);
    addEventListener("storage", ({ key }) => {
      if (key === null) catchUp();
      else if (key.startsWith(this.prefix)) this.read([key.slice(this.prefix.length)]);
    });
    // A page that comes back from the browser's history has missed those events.
    addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  }

  storedKeys() {
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return own.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }

  /** @param {string[]} keys */
  read(keys) {
    const stored = keys.filter((key) => !this.unsaved.has(key));
    for (const key of stored) this.hold(key, localStorage.getItem(this.prefix + key));
    for (const watcher of [...this.watchers]) watcher(stored);
  }

  /** @param {string} key @param {string | null} text */
  hold(key, text) {
    if (text === null) this.texts.delete(key);
    else this.texts.set(key, text);
  }

  // Whether a reload would lose nothing but steps.
  get isSafe() {
    return [...this.unsaved].every((key) => key.startsWith(EXPENDABLE));
  }

  /** @param {string} start */
  keys(start) {
    return [...this.texts.keys()].filter((key) => key.startsWith(start)).sort();
  }

  /** @param {string} key @returns {Value} */
  recall(key) {
    return JSON.parse(this.texts.get(key) ?? "null");
  }

  /** @param {string} key @param {unknown} value */
  keep(key, value) {
    this.change(new Map([[key, value]]));
  }

  /** @param {Changes} changes @returns {() => void} what undoes them, but for those changed since */
  change(changes) {
    const made = [...changes].map(([key, value]) => {
      const [before, after] = [this.texts.get(key), value === null ? null : JSON.stringify(value)];
      this.hold(key, after);
      this.store(key);
      return { key, before, after };
    });
    if (made.some(({ after }) => after === null)) this.storeAgain();
    for (const watcher of [...this.watchers]) watcher([...changes.keys()]);
    return () => {
      const standing = made.filter(({ key, after }) => (this.texts.get(key) ?? null) === after);
      this.change(new Map(standing.map(({ key, before }) => [key, JSON.parse(before ?? "null")])));
    };
  }

  // A removal may have made room.
  storeAgain() {
    for (const key of [...this.unsaved]) if (!key.startsWith(EXPENDABLE)) this.store(key);
  }

  /** @param {string} key */
  store(key) {
    const text = this.texts.get(key);
    this.unsaved.delete(key);
    for (;;) {
      try {
        if (text === undefined) localStorage.removeItem(this.prefix + key);
        else localStorage.setItem(this.prefix + key, text);
        return;
      } catch (error) {
        if (text === undefined) return;
        const isFull = /** @type {Error} */ (error).name === "QuotaExceededError";
        const oldest = isFull && this.keys(EXPENDABLE).find((each) => !this.unsaved.has(each));
        this.unsaved.add(oldest || key);
        if (!oldest || oldest === key) return;
        localStorage.removeItem(this.prefix + oldest);
      }
    }
  }

  /** @param {(keys: string[]) => void} watcher hears of each change, here or in another tab */
  watch(watcher) {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }
}
