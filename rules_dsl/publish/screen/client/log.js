// The rolls so far, the newest first. The steps of each are stored apart, and packed if long.

import { afterPaint, button, el, fill, fillKeeping, fold } from "./dom.js";
import { EXPENDABLE, newName } from "./keeping/memory.js";
import { packed, unpacked } from "./keeping/steps.js";
import { detailViews, gistOf, linesView, storyView } from "./results.js";
import { offersView } from "./roster/applying.js";
import { capitalised, counted } from "./words.js";

/** @import { Panel } from "./dock.js" */
/** @import { Entry, Offer, Result } from "./game.js" */
/** @import { Changes, Memory } from "./keeping/memory.js" */
/** @import { Screen } from "./start.js" */

const ROLL = "roll ";
const MOST_ENTRIES = 1000;
const SHOWN_AT_A_TIME = 15;
const LONG_STEPS = 2000; // in characters
const TIME = new Intl.DateTimeFormat([], { timeStyle: "short" });
const DAY_AND_TIME = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** @type {(key: string) => string} */
const stepsKey = (key) => EXPENDABLE + key.slice(ROLL.length);

/** @type {(keys: string[]) => Changes} */
const removing = (keys) => new Map([...keys, ...keys.map(stepsKey)].map((key) => [key, null]));

export class Log {
  /** @param {Memory} memory */
  constructor(memory) {
    this.memory = memory;
  }

  /** @param {Result} result @param {Offer[]} offers @returns {string} its key */
  add({ title, given, time, leads, facts, throws, story, headings, lines }, offers = []) {
    const { memory } = this;
    const [key, hasSteps] = [ROLL + newName(), lines.length > 0];
    const entry = { title, given, time, leads, facts, throws, story, headings, offers, hasSteps };
    const changes = removing(memory.keys(ROLL).slice(0, 1 - MOST_ENTRIES));
    // Packing takes a moment, and a reload in that moment must lose nothing.
    memory.change(changes.set(key, entry).set(stepsKey(key), hasSteps ? lines : null));
    if ((memory.texts.get(stepsKey(key))?.length ?? 0) > LONG_STEPS) {
      afterPaint(async () => {
        const text = await packed(lines);
        if (memory.texts.has(key)) memory.keep(stepsKey(key), text);
      });
    }
    return key;
  }

  /** @param {string} key */
  drop(key) {
    this.memory.change(removing([key]));
  }
}

/** @type {(screen: Screen, panel: Panel) => HTMLElement} */
export function logView(screen, panel) {
  const { memory } = screen;
  const [list, remark] = [el("ol", { class: "log" }), el("p", { class: "basis" })];
  /** @type {Map<string, HTMLElement>} */
  const views = new Map();
  let shown = SHOWN_AT_A_TIME;
  const earlier = button("Earlier rolls", {}, () => {
    const next = shown;
    shown += SHOWN_AT_A_TIME;
    draw();
    list.children[next]?.querySelector("summary")?.focus();
  });
  const clear = button("Clear the log", {}, () =>
    panel.report("The log is cleared.", memory.change(removing(memory.keys(ROLL)))),
  );
  const draw = () => {
    const keys = memory.keys(ROLL).reverse();
    const rows = keys.slice(0, shown).map((key) => {
      const view = views.get(key) ?? entryView(screen, panel, key);
      views.set(key, view);
      return view;
    });
    fillKeeping(list, rows);
    [earlier.hidden, clear.hidden] = [keys.length <= shown, !keys.length];
    const limit = `The log keeps the last ${counted(MOST_ENTRIES, "roll")}. A file keeps more.`;
    fill(remark, keys.length >= MOST_ENTRIES && limit, !keys.length && "Nothing has been rolled.");
  };
  draw();
  panel.watch(draw);
  return el("div", {}, remark, list, el("div", { class: "actions" }, earlier, clear));
}

/** @type {(screen: Screen, panel: Panel, key: string) => HTMLElement} */
function entryView(screen, panel, key) {
  /** @type {Entry} */
  const entry = screen.memory.recall(key);
  const isToday = new Date(entry.time).toDateString() === new Date().toDateString();
  const time = (isToday ? TIME : DAY_AND_TIME).format(entry.time);
  const head = [el("small", {}, `${time} · ${entry.title}`), el("strong", {}, gistOf(entry))];
  const content = () => {
    const [offers, update] = offersView(screen, key, entry.offers);
    panel.watch(update);
    const given = entry.given && el("p", { class: "basis" }, capitalised(entry.given));
    const steps = entry.hasSteps && keptSteps(screen.memory, key);
    return [given, ...detailViews(entry), offers, storyView(entry), steps];
  };
  return el("li", {}, fold(head, content));
}

/** @type {(memory: Memory, key: string) => HTMLElement} */
function keptSteps(memory, key) {
  const kept = memory.recall(stepsKey(key));
  if (!kept) return el("p", { class: "basis" }, "The browser had no room to keep the steps.");
  return fold(["Steps"], () => {
    const place = el("div");
    unpacked(kept).then((lines) => fill(place, linesView(lines)));
    return [place];
  });
}
