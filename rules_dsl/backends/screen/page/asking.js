// Asks a GM who throws real dice what they showed, one roll at a time.

import { asDice, spanOf } from "./dice.js";
import { button, el, fill, newId } from "./dom.js";
import { inWords } from "./words.js";

/** @import { Wanted } from "./game.js" */

/**
 * `answer` gives the reason if the rules cannot take what was typed.
 * @typedef {object} Replies
 * @property {(shown: number | number[]) => string} answer
 * @property {() => void} rollRest
 * @property {(() => void) | null} back
 */

/** @type {(wanted: Wanted, die: number | null, replies: Replies) => HTMLElement} */
export function questionView(wanted, die, { answer, rollRest, back }) {
  const [id, faultId] = [newId(), newId()];
  const dice = wanted.dice && asDice(wanted.dice, die);
  const [low] = dice ? spanOf(dice) : [0];
  const box = el("input", {
    id,
    inputmode: low < 0 || (wanted.isPool && dice.terms[0].sides > 9) ? "text" : "numeric",
    autocomplete: "off",
    enterkeyhint: "next",
    "aria-describedby": faultId,
  });
  const fault = el("p", { id: faultId, class: "warning", role: "alert" });
  const submit = () => {
    const shown = readShown(box.value, wanted, die);
    const reason = typeof shown === "string" ? shown : answer(shown);
    if (!reason) return;
    fill(fault, reason);
    box.setAttribute("aria-invalid", "true");
    box.focus();
    box.select();
  };
  const what = wanted.dice && el("strong", {}, inWords(wanted.dice, ""));
  const added = dice?.modifier
    ? `, with the ${inWords(dice.modifier, "").replace(/^\d/, "+$&")}`
    : "";
  return el(
    "form",
    { class: "question" },
    wanted.standing && el("p", {}, `So far: ${wanted.standing}.`),
    wanted.context && el("p", { class: "basis" }, wanted.context),
    el("p", { class: "ask" }, "Throw ", what ?? "the dice", ` for ${wanted.label}.`),
    el("label", { for: id }, wanted.isPool ? "The face of each die" : `The total${added}`),
    el("div", { class: "actions" }, box, button("Next", { type: "submit", class: "main" }, submit)),
    fault,
    el(
      "div",
      { class: "actions" },
      back && button("Undo", {}, back),
      button("Roll the rest for me", {}, rollRest),
    ),
  );
}

// The total or the faces, or else what is wrong with the text.
/** @type {(text: string, wanted: Wanted, die: number | null) => number | number[] | string} */
function readShown(text, wanted, die) {
  const dice = wanted.dice && asDice(wanted.dice, die);
  const plain = text.trim().replaceAll("−", "-");
  if (wanted.isPool) {
    // A phone's number pad has no space, so faces of one digit may run together.
    const [term] = dice.terms;
    const face = term.sides <= 9 && !term.compounds ? /[+-]?\d/g : /[+-]?\d{1,9}/g;
    if (!plain || /[^\s,]/.test(plain.replace(face, ""))) return "Type each face, such as 6 3 1.";
    return (plain.match(face) ?? []).map(Number);
  }
  if (!/^[+-]?\d{1,15} ?%?$/.test(plain)) return "Type the total as one whole number.";
  const total = Number.parseInt(plain, 10);
  const [low, high] = dice ? spanOf(dice) : [-Infinity, Infinity];
  if (!(total < low || total > high)) return total;
  let span = `${low} to ${high}`;
  if (high === Infinity) span = `${low} or more`;
  else if (low === -Infinity) span = `${high} or less`;
  return `${inWords(wanted.dice, "")} gives ${span}, not ${total}.`;
}
