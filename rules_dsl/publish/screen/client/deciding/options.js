// The options of a decision: a button for each or, where they are many, a control and one button.

import { _partsOfPool } from "../../../../codegen/javascript/runtime/deciding.js";
import { _equal } from "../../../../codegen/javascript/runtime/values.js";
import { chips, widgetFor } from "../controls.js";
import { button, el, fill } from "../dom.js";
import { inWords, listInWords, nameOf } from "../words.js";

/** @import { Answer, Decision, Value } from "../game.js" */
/** @typedef {{ text: string, answer: Answer, isUsual: boolean }} Option */
/** @typedef {(answer: Answer) => boolean} Choose whether the rule allows it */

const MOST_BUTTONS = 24;
const MOST_PARTS = 8;

/** @type {(decision: Decision, choose: Choose) => HTMLElement} */
export function optionsView(decision, choose) {
  const { options, isSome } = decision;
  if (isSome && countOfParts(options) > MOST_PARTS) return togglesView(decision, choose);
  const listed = isSome ? partsOf(decision) : optionsOf(decision);
  if (listed.length <= MOST_BUTTONS) return buttonsView(listed, choose);
  const areNumbers = options.every((option) => typeof option === "number");
  return areNumbers ? numberView(decision, choose) : menuView(listed, choose);
}

// Equal options are one, but for records. Where two of those share a name, all show their places.
/** @type {(decision: Decision) => Option[]} */
function optionsOf({ options, usual, unit }) {
  const usualPlace = options.findIndex((option) => _equal(option, usual));
  const areRecords = Boolean(options[0]._form);
  const isNumbered = areRecords && new Set(options.map(nameOf)).size < options.length;
  /** @type {Map<Answer, Option>} */
  const listed = new Map();
  options.forEach((option, at) => {
    const answer = areRecords ? at + 1 : inWords(option, unit);
    const text = (isNumbered ? `${at + 1}. ` : "") + listInWords([option], unit);
    if (!listed.has(answer)) listed.set(answer, { text, answer, isUsual: at === usualPlace });
  });
  return [...listed.values()];
}

/** @type {(pool: Value[]) => number} */
function countOfParts(pool) {
  const counts = [...new Set(pool)].map((face) => pool.filter((item) => item === face).length);
  return counts.reduce((parts, count) => parts * (count + 1), 1);
}

/** @type {(decision: Decision) => Option[]} */
function partsOf({ options, usual }) {
  return _partsOfPool(options).map((part) => ({
    text: listInWords(part),
    answer: part.map((item) => inWords(item)),
    isUsual: _equal(part, usual),
  }));
}

/** @type {(options: Option[], choose: Choose) => HTMLElement} */
function buttonsView(options, choose) {
  const keys = options.map(({ text, answer, isUsual }) => {
    const words = el("span", { dir: "auto" }, text, isUsual && el("small", {}, " usual"));
    const key = button(words, {}, () => key.classList.toggle("refused", !choose(answer)));
    return key;
  });
  return el("div", { class: "keys named", role: "group", "aria-label": "Options" }, ...keys);
}

// A switch for each item of the pool. They start at the usual part.
/** @type {(decision: Decision, choose: Choose) => HTMLElement} */
function togglesView({ options: pool, usual }, choose) {
  const faces = pool.map((item) => inWords(item));
  const { element, read } = chips(`Usually ${listInWords(usual)}`, "checkbox", faces, []);
  const boxes = [...element.querySelectorAll("input")];
  for (const item of usual) {
    const box = boxes.find(({ checked }, at) => !checked && pool[at] === item);
    if (box) box.checked = true;
  }
  const words = el("span");
  const tell = () =>
    fill(words, `Choose ${listInWords(pool.filter((_, at) => boxes[at].checked))}`);
  tell();
  element.addEventListener("input", tell);
  return confirmed(element, words, () => choose(read()));
}

// The engine says whether what is typed is an option.
/** @type {(decision: Decision, choose: Choose) => HTMLElement} */
function numberView({ options, usual, unit }, choose) {
  const [low, high] = [Math.min(...options), Math.max(...options)];
  const [from, to, most] = [low, high, usual].map((number) => listInWords([number], unit));
  const control = /** @type {const} */ ({ kind: "number", isOptional: false, unit: "", step: 1 });
  const label = `From ${from} to ${to}, usually ${most}`;
  const { element, read } = widgetFor(label, { ...control, low, high }, inWords(usual), true);
  return confirmed(element, "Choose", () => choose(String(read())));
}

/** @type {(options: Option[], choose: Choose) => HTMLElement} */
function menuView(options, choose) {
  const texts = options.map(({ text, isUsual }) => (isUsual ? `${text} (usual)` : text));
  const start = texts[options.findIndex((option) => option.isUsual)];
  const control = /** @type {const} */ ({ kind: "choice", isOptional: false, options: texts });
  const { element, read } = widgetFor("Options", control, start, true);
  return confirmed(element, "Choose", () => choose(options[texts.indexOf(String(read()))].answer));
}

/** @type {(control: HTMLElement, words: HTMLElement | string, act: () => void) => HTMLElement} */
function confirmed(control, words, act) {
  const confirm = button(words, { type: "submit", class: "main" }, act);
  return el("div", {}, control, el("div", { class: "actions" }, confirm));
}
