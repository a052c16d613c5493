// The rolls so far, the newest first.

import { button, el, fill, fold } from "./dom.js";
import { detailViews, gistOf, stepsView } from "./results.js";
import { capitalised } from "./words.js";

/** @import { Result } from "./game.js" */
/** @import { Memory } from "./memory.js" */

const MOST_ENTRIES = 100;
// In characters. Storage is small, and all pages that are opened from files may share it.
const MOST_KEPT_STEPS = 8000;
// In milliseconds. A full log takes a while to write, and the outcome must not wait for that.
const SAVE_DELAY = 300;

export class Log {
  /** @type {Result[]} */
  cleared = [];
  isKept = true;
  isSaved = true;

  /** @param {Memory} memory */
  constructor(memory) {
    this.memory = memory;
    /** @type {Result[]} */
    this.entries = memory.recall("log", []);
    addEventListener("pagehide", () => this.save());
    // Another tab has rolled.
    addEventListener("storage", () => {
      if (this.isSaved && this.isKept) this.entries = memory.recall("log", this.entries);
    });
  }

  /** @param {Result} result */
  add(result) {
    const isLong = JSON.stringify(result.lines).length > MOST_KEPT_STEPS;
    const entry = { ...result, places: [], lines: isLong ? [] : result.lines };
    this.replace([entry, ...this.entries].slice(0, MOST_ENTRIES));
  }

  /** @param {Result} result */
  drop({ time, title }) {
    const at = this.entries.findIndex((entry) => entry.time === time && entry.title === title);
    this.replace(this.entries.filter((_, place) => place !== at));
    this.cleared = [];
  }

  /** @param {Result[]} entries */
  replace(entries) {
    this.cleared = entries.length ? [] : this.entries;
    this.entries = entries;
    this.isSaved = false;
    setTimeout(() => this.save(), SAVE_DELAY);
  }

  save() {
    if (!this.isSaved) this.isKept = this.memory.keep("log", this.entries);
    this.isSaved = true;
  }

  view() {
    const view = el("div");
    const draw = () => {
      this.save();
      const { entries, cleared } = this;
      const swap = button(entries.length ? "Clear the log" : "Bring it back", {}, () => {
        this.replace(cleared);
        draw();
        view.querySelector("button")?.focus();
      });
      fill(
        view,
        entries.length
          ? el("ol", { class: "log" }, ...entries.map(entryView))
          : el("p", {}, cleared.length ? "The log is cleared." : "Nothing has been rolled yet."),
        !this.isKept &&
          el("p", { class: "basis" }, "This browser will not keep the log past a reload."),
        entries.length + cleared.length > 0 && swap,
      );
    };
    draw();
    return view;
  }
}

/** @type {(result: Result) => HTMLElement} */
function entryView(result) {
  const time = new Date(result.time).toLocaleTimeString([], { timeStyle: "short" });
  const head = [el("small", {}, `${time} · ${result.title}`), el("strong", {}, gistOf(result))];
  const given = result.given && el("p", { class: "basis" }, capitalised(result.given));
  const folded = fold(head, () => [given, ...detailViews(result), stepsView(result)]);
  return el("li", {}, folded);
}
