// Asks a GM who throws real dice what they showed, one throw at a time.

import { _lowestAndHighest } from "../../../codegen/javascript/runtime/rolling.js";
import { MOST_FACES, sidesOf } from "./dice.js";
import { button, el, fill, newId } from "./dom.js";
import { faceTiles, storyView } from "./results.js";
import { handful, totalInWords } from "./throws.js";
import { readFaces, readTotal } from "./typing.js";
import { capitalised, counted, inWords, listing, nameOf } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { FacesNeeded, Wanted } from "./game.js" */

const MOST_KEYS = 20;
const MOST_NAMED_KEYS = 60;

/**
 * @typedef {object} Replies
 * @property {(shown: number[]) => void} answer
 * @property {() => void} rollRest
 * @property {(() => void) | null} back
 * @property {() => void} cancel
 */

// The caller focuses the element with the class `first`.
/** @type {(wanted: Wanted, replies: Replies) => HTMLElement} */
export function questionView(wanted, { answer, rollRest, back, cancel }) {
  const { dice, name, need } = wanted;
  const [id, faultId] = [newId(), newId()];
  const isTotal = need.kind === "total";
  const keys = !isTotal && keysView(need, answer);
  // A phone's number pad has neither a minus nor a space, but it can enter one face after another.
  const [low] = isTotal ? need.span : _lowestAndHighest(need.term);
  const box = el("input", {
    id,
    class: keys ? undefined : "first",
    inputmode: low < 0 || (!isTotal && need.term.shows.length) ? "text" : "numeric",
    autocomplete: "off",
    enterkeyhint: "next",
    "aria-describedby": faultId,
  });
  const fault = el("p", { id: faultId, class: "warning", role: "alert" });
  const submit = () => {
    const shown = isTotal
      ? readTotal(box.value, dice, name, need.span)
      : readFaces(box.value, need);
    if (typeof shown !== "string") return answer(shown);
    fill(fault, shown);
    box.setAttribute("aria-invalid", "true");
    box.focus();
    box.select();
  };
  const ask = el("p", { class: keys ? "ask first" : "ask", tabindex: "-1" }, ...request(wanted));
  const view = el(
    "form",
    { class: "question" },
    wanted.context && el("p", { class: "basis" }, wanted.context),
    ask,
    !isTotal && progressView(need),
    keys,
    el("label", { for: id }, boxLabel(wanted)),
    el("div", { class: "actions" }, box, button("Next", { type: "submit", class: "main" }, submit)),
    fault,
    el(
      "div",
      { class: "actions" },
      back && button("Undo", {}, back),
      button("Roll the rest for me", {}, rollRest),
      button("Cancel", {}, cancel),
    ),
    // What has happened varies in length, so it goes below the keys, which stay under the thumb.
    (wanted.standing || wanted.recent.length > 0) && el("p", { class: "so-far" }, "So far"),
    storyView({ story: wanted.recent, headings: [] }),
    wanted.standing && el("p", { class: "basis" }, `${capitalised(wanted.standing)}.`),
  );
  // A box with the focus would bring up a phone's keyboard over the keys, so it waits for typing.
  view.addEventListener("keydown", ({ key }) => /^[\p{L}\d+-]$/u.test(key) && box.focus());
  return view;
}

/** @type {(wanted: Wanted) => Child[]} */
function request({ dice, who, label, need }) {
  const purpose = who && label === "total" ? "" : ` for ${label}`;
  /** @type {(what: string, rest: string) => Child[]} */
  const sentence = (what, rest) => [
    who ? `${who} throws ` : "Throw ",
    el("strong", {}, what),
    rest,
  ];
  if (need.kind === "total") {
    const [thrown, then] = totalInWords(dice, who ? "s" : "");
    return sentence(thrown, `${purpose}${then}.`);
  }
  const { kind, term, before, left, among = [] } = need;
  if (kind === "card") {
    const use = /^cards?$/.test(label) ? "" : purpose;
    return ["Draw ", el("strong", {}, counted(left, "card")), `${use}.`];
  }
  if (kind === "place") {
    const names = among.map((item) => (item?._form ? nameOf(item) : inWords(item)));
    const places = names.map((name, at) => `${at + 1} is ${name}`);
    return sentence(handful(term), `${purpose}: ${listing(places, MOST_KEYS)}.`);
  }
  // Rerolls, explosions and what is kept are left unsaid, since the screen sees to them.
  if (kind === "first") {
    const worth = Math.abs(Number(term.times));
    const counts = dice.terms.length > 1 && worth > 1 ? `, to count ${worth} times` : "";
    return sentence(handful(term), `${purpose}${counts}.`);
  }
  const [again, last] = [handful(term, before.length), listing(before.map(String))];
  if (kind === "reroll") return sentence(again, ` again${purpose}, in place of the ${last}.`);
  const explode = before.length > 1 ? "explode" : "explodes";
  return sentence(again, ` more${purpose}: the ${last} ${explode}.`);
}

/** @type {(wanted: Wanted) => string} */
function boxLabel({ dice, need }) {
  const added = dice.modifier ? inWords(dice.modifier).replace(/^\d/, "+$&") : "";
  if (need.kind === "total") return added ? `The total, with the ${added}` : "The total";
  if (need.kind === "card") return need.left > 1 ? "Each card, with a comma between" : "The card";
  const faces = need.left > 1 ? "The face of each die" : "The face";
  const hundred = need.term.sides === 100 && !need.term.shows.length ? " (00 is 100)" : "";
  return faces + hundred + (added && `, without the ${added}`);
}

// The faces so far, and a gap for each that is to come.
/** @type {(need: FacesNeeded) => HTMLElement | false} */
function progressView({ earlier, left }) {
  if (earlier.length + left < 2) return false;
  const gaps = Array(Math.min(left, MOST_FACES)).fill("?");
  return el("p", { class: "throw" }, ...faceTiles([...earlier.slice(-MOST_FACES), ...gaps]));
}

/** @type {(need: FacesNeeded, answer: Replies["answer"]) => HTMLElement | false} */
function keysView({ term }, answer) {
  if (!term.shows.length && term.sides > MOST_KEYS) return false;
  const keys = [...sidesOf(term)].map(([face, side]) => button(face, {}, () => answer([side])));
  if (keys.length > MOST_NAMED_KEYS) return false;
  const kind = term.shows.length ? "keys named" : "keys";
  return el("div", { class: kind, role: "group", "aria-label": "Faces" }, ...keys);
}
