// Shows the estimated chances of a form's outcomes, and keeps them in step with its inputs.

import { el, fill, newId } from "./dom.js";
import { inFormWords } from "./refusals.js";
import { counted } from "./words.js";

/** @import { Counted, Form, Tally } from "./game.js" */
/** @import { Estimator } from "./sampling.js" */
/** @typedef {[string, number]} Bar */

const MOST_BARS = 12;

let lastJob = 0;

export class Chances {
  id = ++lastJob;
  turn = 0;
  /** @type {Tally | null} */
  tally = null;
  bars = el("div");

  /** @param {Form} form @param {Estimator} estimator */
  constructor(form, estimator) {
    this.form = form;
    this.estimator = estimator;
    const id = newId();
    const options = form.chances.map(({ label }) => el("option", {}, label));
    this.picker = el("select", { id }, ...options);
    const [[lead] = []] = form.shows;
    this.picker.selectedIndex = Math.max(
      form.chances.findIndex(({ at }) => at === lead),
      0,
    );
    this.picker.addEventListener("change", () => this.draw());
    const label = el("label", { for: id }, "Estimated chances of");
    const head = el("p", { class: "of" }, label, this.picker);
    this.element = el("div", { class: "chances" }, head, this.bars);
  }

  /** @param {object} inputs */
  follow(inputs) {
    const { id, form } = this;
    const outputs = form.chances.map(({ name }) => name);
    this.turn += 1;
    this.element.setAttribute("aria-busy", "true");
    this.element.classList.add("stale");
    const job = { id, turn: this.turn, export: form.export, inputs, outputs };
    this.estimator.estimate(job, (tally) => {
      this.tally = tally;
      this.element.setAttribute("aria-busy", String(!tally.isDone));
      this.element.classList.remove("stale");
      this.draw();
    });
  }

  draw() {
    if (!this.tally) return;
    const { plays, refused, refusal, counts } = this.tally;
    if (refused === plays) {
      const why = inFormWords(refusal, this.form.fields).refusal;
      fill(this.bars, el("p", { class: "warning" }, `These inputs are not allowed. ${why}`));
      return;
    }
    const at = this.picker.selectedIndex;
    const output = this.form.chances[at];
    const seen = valuesIn(counts[at], output);
    const numbers = seen.flatMap(([value, count]) =>
      typeof value === "number" ? [[value, count]] : [],
    );
    const others = seen.filter(([value]) => typeof value !== "number");
    const bars = [...numberBars(numbers, output.unit), ...otherBars(others, output)];
    if (refused) bars.push(["Not allowed", refused]);
    // The widest 95% margin, which is that of an even chance.
    const margin = counted(Math.ceil(98 / Math.sqrt(plays)), "point");
    const how = this.form.decisions ? " with the usual options" : "";
    const basis = `From ${counted(plays, "trial")}${how}, good to about ${margin}.`;
    fill(
      this.bars,
      el("dl", { class: "bars" }, ...bars.map((bar) => barView(bar, plays))),
      el("p", { class: "basis" }, numbers.length > 1 && meanOf(numbers, output.unit), basis),
    );
  }
}

/** @type {(counts: Map<string, number>, output: Counted) => [unknown, number][]} */
function valuesIn(counts, { spans, order, isPool }) {
  /** @type {Map<unknown, number>} */
  const seen = new Map();
  /** @type {(one: string | number, other: string | number) => number} */
  const byRank = (one, other) =>
    order.indexOf(`${one}`) - order.indexOf(`${other}`) || Number(other) - Number(one) || 0;
  for (const [json, count] of counts) {
    const value = JSON.parse(json);
    const span = spans?.find(([, from, to]) => value >= (from ?? value) && value <= (to ?? value));
    // The order in which a pool was thrown or drawn makes no other outcome.
    const key = span ? order[span[0]] : isPool && value ? jsonInWords(value.sort(byRank)) : value;
    seen.set(key, (seen.get(key) ?? 0) + count);
  }
  return [...seen];
}

/** @type {(number: number) => string} */
function short(number) {
  return String(Number(number.toFixed(2))).replace("-", "−");
}

/** @type {(numbers: number[][], unit: string) => string} */
function meanOf(numbers, unit) {
  const plays = numbers.reduce((sum, [, count]) => sum + count, 0);
  const mean = numbers.reduce((sum, [value, count]) => sum + value * count, 0) / plays;
  return `On average ${short(Number(mean.toFixed(1)))}${unit}. `;
}

// Many numbers are binned evenly. A thin tail joins the last bin, so as not to set the scale.
/** @type {(numbers: number[][], unit: string) => Bar[]} */
function numberBars(numbers, unit) {
  numbers.sort(([one], [other]) => one - other);
  if (numbers.length <= MOST_BARS) return numbers.map(([value, n]) => [short(value) + unit, n]);
  let rest = numbers.reduce((sum, [, count]) => sum + count, 0) / 200;
  const [top] = numbers.findLast(([, count]) => {
    rest -= count;
    return rest < 0;
  }) ?? [0];
  const [[bottom]] = numbers;
  const areWhole = numbers.every(([value]) => Number.isInteger(value));
  const width = areWhole
    ? Math.ceil((top - bottom + 1) / MOST_BARS)
    : (top - bottom) / (MOST_BARS - 1);
  /** @type {Map<number, { low: number, high: number, count: number }>} */
  const groups = new Map();
  for (const [value, count] of numbers) {
    const at = Math.floor((Math.min(value, top) - bottom) / (width || 1));
    const group = groups.get(at) ?? { low: value, count: 0 };
    groups.set(at, { low: group.low, high: value, count: group.count + count });
  }
  return [...groups.values()].map(({ low, high, count }) => {
    if (high > top) return [`${short(low)}${unit} or more`, count];
    return [(low === high ? short(low) : `${short(low)} to ${short(high)}`) + unit, count];
  });
}

// The bars for other values, in their set's order. Of too many, the least likely share a bar.
/** @type {(seen: [unknown, number][], output: Counted) => Bar[]} */
function otherBars(seen, { order }) {
  const likeliest = seen.sort(([, one], [, other]) => other - one).slice(0, MOST_BARS);
  const rest = seen.slice(MOST_BARS).reduce((sum, [, count]) => sum + count, 0);
  /** @type {unknown[]} */
  const ranks = [true, false, ...order, null];
  likeliest.sort(([one], [other]) => ranks.indexOf(one) - ranks.indexOf(other));
  /** @type {Bar[]} */
  const bars = likeliest.map(([value, count]) => [jsonInWords(value), count]);
  return rest ? [...bars, ["anything else", rest]] : bars;
}

/** @type {(value: unknown) => string} */
function jsonInWords(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null) return "none";
  if (typeof value !== "object") return String(value);
  return Object.values(value).map(jsonInWords).join(", ") || "none";
}

/** @type {(bar: Bar, plays: number) => HTMLElement} */
function barView([label, count], plays) {
  const points = (100 * count) / plays;
  let share = `≈ ${Math.round(points)}%`;
  if (points < 1) share = "< 1%";
  else if (points > 99 && count < plays) share = "> 99%";
  const row = el("div", {}, el("dt", { dir: "auto" }, label), el("dd", {}, share));
  row.style.setProperty("--share", `${points}%`);
  return row;
}
