// Values in words, and the filling in of the templates that the compiler has worded.

import { _written } from "../../../codegen/javascript/runtime/writing.js";

/** @import { Input, Place, Shape, Value, Wording } from "./game.js" */

/** @type {(text: string) => string} */
export function capitalised(text) {
  return text.replace(/^./u, (letter) => letter.toUpperCase());
}

/** @type {(items: string[]) => string} */
export function listing(items) {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** @type {(number: number, noun: string) => string} */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @type {(value: Value, shape?: Shape) => string} */
export function inWords(value, shape = "") {
  if (value === null || value === undefined) return "none";
  if (typeof shape === "string") return _written(value, shape) || "“”";
  return shape.map(([name, label, part]) => `${label} ${inWords(value[name], part)}`).join(", ");
}

// Those that are not at their default.
/** @type {(inputs: Input[], values: Value[]) => string} */
export function inputsInWords(inputs, values) {
  const said = inputs.flatMap(({ label, shape, usual = "none" }, at) => {
    const text = inWords(values[at], shape);
    return text === usual ? [] : [`${label} ${text}`];
  });
  return said.join(", ");
}

/**
 * What a template can draw on, and where it notes its reasons and the rows that it reads.
 * @typedef {object} Scene
 * @property {Value} outcome
 * @property {Value[]} values
 * @property {Map<number, Value>} decisions
 * @property {string[]} reasons
 * @property {(place: Place) => void} use
 */

/** @type {(wording: Wording, scene: Scene) => string} */
export function filledIn(wording, scene) {
  if (typeof wording === "string") return wording;
  if (Array.isArray(wording)) return wording.map((part) => filledIn(part, scene)).join("");
  if ("since" in wording) {
    scene.reasons.push(filledIn(wording.since, scene));
    return "";
  }
  if ("when" in wording) {
    const way = wording.when === "outcome" ? scene.outcome : scene.decisions.get(wording.when);
    return filledIn(way ? wording.yes : wording.no, scene);
  }
  const [at, ...names] = wording.read;
  const value = names.reduce((owner, name) => owner?.[name], scene.values[at]);
  if (wording.table && value) scene.use({ table: wording.table, row: value._rank });
  return inWords(value, wording.shape);
}
