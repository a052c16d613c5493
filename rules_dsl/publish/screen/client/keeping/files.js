// Saves the roster, the log and the inputs to a file, and adds those of a file to what is here.

import { button, el, fill } from "../dom.js";
import { holdsSame } from "../held.js";
import { counted, listing } from "../words.js";
import { EXPENDABLE } from "./memory.js";
import { unpacked } from "./steps.js";

/** @import { Value } from "../game.js" */
/** @import { Memory } from "./memory.js" */
/** @typedef {(value: Value) => boolean} Shape */
/** @typedef {{ game: string, values: [string, unknown][] }} Saved */

const [KIND, FORMAT] = ["rules-dsl screen", 2];
const MOST_MEGABYTES = 100;

export const NOT_KEPT =
  "This browser is not keeping your changes: its storage is full or switched off. " +
  "Save to a file before you leave.";

/** @type {(kind: string) => Shape} */
const a = (kind) => (value) => typeof value === kind;
/** @type {(item: Shape) => Shape} */
const listOf = (item) => (value) => Array.isArray(value) && value.every(item);
/** @type {(parts: Record<string, Shape>) => Shape} */
const having = (parts) => (value) =>
  value instanceof Object && Object.entries(parts).every(([name, fits]) => fits(value[name]));
/** @type {(shape: Shape) => Shape} */
const perhaps = (shape) => (value) => value === undefined || shape(value);

const text = a("string");
/** @type {Shape} */
const cells = (value) => value instanceof Object && Object.values(value).every(kept);
const block = having({ preset: text, cells });
/** @type {Shape} */
const kept = (value) =>
  [text, listOf(kept), block, having({ member: text, name: text })].some((fits) => fits(value));
/** @type {Shape} */
const line = (value) => having({ text, gist: perhaps(text), lines: perhaps(listOf(line)) })(value);
const facts = listOf(having({ label: text, text }));
const change = having({
  key: text,
  part: text,
  whose: text,
  label: text,
  from: kept,
  to: kept,
  says: text,
});

// What a file may hold, by the first word of its key. A damaged one must not break the page.
const SHAPES = new Map(
  Object.entries({
    member: having({ kind: text, name: text, preset: text, cells }),
    inputs: cells,
    steps: listOf(line),
    roll: having({
      ...{
        title: text,
        given: text,
        time: (time) => new Date(time).getTime() === time,
        leads: facts,
        facts,
      },
      ...{ story: listOf(text), headings: listOf(a("number")) },
      throws: listOf(having({ label: text, dice: text, faces: Array.isArray, total: text })),
      offers: listOf(having({ label: text, changes: listOf(change) })),
    }),
  }),
);

/** @type {(key: string) => Shape | undefined} */
const shapeOf = (key) => SHAPES.get(key.split(" ")[0]);

/** @type {(memory: Memory, game: string) => Promise<void>} */
async function save(memory, game) {
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const key of memory.keys("").filter(shapeOf)) {
    const value = memory.recall(key);
    if (value !== null) values[key] = key.startsWith(EXPENDABLE) ? await unpacked(value) : value;
  }
  const json = JSON.stringify({ kind: KIND, format: FORMAT, game, values });
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  const day = new Date().toLocaleDateString("sv"); // year first, so that files sort by date
  el("a", { href, download: `${game} ${day}.json` }).click();
}

// The file's values, or what is wrong with it.
/** @type {(file: File) => Promise<Saved | string>} */
async function valuesIn(file) {
  if (file.size > MOST_MEGABYTES * 1e6) return `It is larger than ${MOST_MEGABYTES} MB.`;
  const data = await new Response(file).json().catch(() => null);
  if (data?.kind !== KIND) return "It is not a whole file of “Save to a file”.";
  if (data.format !== FORMAT) return "A newer screen saved it. Build this one again.";
  const values = data.values instanceof Object ? Object.entries(data.values) : null;
  return values?.every(([key, value]) => shapeOf(key)?.(value))
    ? { game: String(data.game), values }
    : "It has been damaged.";
}

// A game may have been renamed, or have house rules. So another's file is loaded, less its inputs.
/** @type {(memory: Memory, game: string, saved: Saved) => [string, (() => void) | null]} */
function load(memory, game, { game: source, values }) {
  const wanted = values.filter(([key]) => source === game || !key.startsWith("inputs "));
  const fresh = wanted.filter(([key, value]) =>
    key.startsWith(EXPENDABLE) ? !memory.texts.has(key) : !holdsSame(memory.recall(key), value),
  );
  if (!fresh.length) return ["All that it holds is here already.", null];
  const [members, rolls, forms] = ["member ", "roll ", "inputs "].map((start) =>
    fresh.filter(([key]) => key.startsWith(start)),
  );
  const replaced = members.flatMap(([key]) => memory.recall(key)?.name ?? []);
  const parts = [counted(members.length, "member"), counted(rolls.length, "roll")];
  if (forms.length) parts.push(`the inputs of ${counted(forms.length, "form")}`);
  const report =
    `Loaded ${listing(parts)}${source === game ? "" : ` from another game, ${source}`}.` +
    (replaced.length ? ` The file’s figures replace those of ${replaced.join(", ")}.` : "");
  return [report, memory.change(new Map(fresh))];
}

/**
 * The two buttons, below a warning if the browser is not keeping everything.
 * @param {Memory} memory
 * @param {string} game
 * @param {(words: string, undo: (() => void) | null) => void} report
 * @returns {[HTMLElement, () => void]} the view, and what brings it up to date
 */
export function filesView(memory, game, report) {
  const warning = el("p", { class: "warning" });
  const picker = el("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.addEventListener("change", async () => {
    const [file] = Array.from(picker.files ?? []);
    if (!file) return;
    const saved = await valuesIn(file);
    picker.value = "";
    if (typeof saved === "string") report(`“${file.name}” was not loaded. ${saved}`, null);
    else report(...load(memory, game, saved));
  });
  const actions = el(
    "div",
    { class: "actions" },
    button("Save to a file", {}, () => save(memory, game)),
    button("Load a file", {}, () => picker.click()),
  );
  const update = () => fill(warning, !memory.isSafe && NOT_KEPT);
  return [el("div", { class: "files" }, warning, actions, picker), update];
}
