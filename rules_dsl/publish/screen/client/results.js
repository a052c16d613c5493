// Draws a result: the outcome, the dice, the other outputs, the story and the steps.

import { afterPaint, el, fold } from "./dom.js";
import { capitalised } from "./words.js";

/** @import { Fact, Line, Outcome, Result, Throw } from "./game.js" */

const LONG_OUTCOME = 24;

/** @type {(result: Pick<Result, "refusal" | "leads">) => HTMLElement} */
export function outcomeView({ refusal, leads }) {
  if (refusal) return el("p", { class: "refusal" }, el("strong", {}, "Not allowed. "), refusal);
  if (!leads.length) return el("p", {}, "Nothing comes of it.");
  return el("dl", { class: "leads" }, ...leads.map(factView));
}

/** @type {(result: Outcome) => (HTMLElement | false)[]} */
export function detailViews({ refusal, throws, facts }) {
  const hasFacts = facts.length > 0 && !refusal;
  return [...throws.map(throwView), hasFacts && factsView(facts)];
}

/** @type {(facts: Fact[]) => HTMLElement} */
export function factsView(facts) {
  return el("dl", { class: "facts" }, ...facts.map(factView));
}

/** @type {(result: Pick<Result, "lines">, isOpen?: boolean) => HTMLDetailsElement | false} */
export function stepsView({ lines }, isOpen = false) {
  return lines.length > 0 && fold(["Steps"], () => [linesView(lines)], isOpen);
}

// Lines past the first `few` follow when those have been drawn, so that a tap is answered at once.
/** @type {(result: Pick<Outcome, "story" | "headings">, few?: number) => HTMLElement | false} */
export function storyView({ story, headings }, few = Infinity) {
  const [heads, list] = [new Set(headings), el("ol", { class: "story", "aria-label": "Story" })];
  /** @param {number} end */
  const showUpTo = (end) => {
    for (let at = list.children.length; at < Math.min(end, story.length); at++) {
      list.append(el("li", { class: heads.has(at) && "head" }, story[at]));
    }
    list.setAttribute("aria-busy", String(end < story.length));
  };
  showUpTo(few);
  if (few < story.length) afterPaint(() => showUpTo(Infinity));
  return story.length > 0 && list;
}

// The result on one line.
/** @type {(result: Outcome) => string} */
export function gistOf({ refusal, leads }) {
  const said = leads.map(({ label, text }) => `${capitalised(label)}: ${text}`);
  return refusal ? `Not allowed. ${refusal}` : said.join(" · ");
}

/** @type {(fact: Fact) => HTMLElement} */
function factView({ label, text }) {
  const size = text.length > LONG_OUTCOME ? "lengthy" : undefined;
  const value = el("dd", { dir: "auto", class: size }, text);
  const kind = text === "yes" || text === "no" ? "flag" : undefined;
  return el("div", { class: kind }, el("dt", {}, capitalised(label)), value);
}

/** @type {(made: Throw) => HTMLElement} */
export function throwView({ label, dice, faces, total }) {
  const name = label && dice ? `${capitalised(label)}, ${dice}` : capitalised(label) || dice;
  const tiles = faceTiles(faces);
  const isOneFace = faces.length === 1 && String(faces[0]) === total.replace("%", "");
  const sum = total && !isOneFace && el("strong", {}, faces.length ? `→ ${total}` : total);
  return el("p", { class: "throw" }, el("span", { class: "what" }, name), " ", ...tiles, sum);
}

/** @type {(faces: (number | string)[]) => (HTMLElement | string)[]} */
export function faceTiles(faces) {
  return faces.flatMap((face) => [el("span", { class: "face" }, String(face)), " "]);
}

/** @type {(lines: Line[]) => HTMLElement} */
export function linesView(lines) {
  return el("ol", { class: "steps" }, ...lines.map(lineView));
}

// A part that was cut short by a refusal has no gist, and stands open.
/** @type {(line: Line) => HTMLElement} */
function lineView({ text, tone, gist, lines }) {
  if (!lines) return el("li", { class: tone }, text);
  const head = [text, gist && " → ", gist && el("strong", {}, gist)];
  if (!lines.length) return el("li", {}, ...head);
  const folded = fold(head, () => [linesView(lines)], gist === undefined);
  return el("li", {}, folded);
}
