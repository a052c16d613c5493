// Asks for a decision: whose it is, what is known, the options, and what has led to it.

import { button, el, fill, newId } from "../dom.js";
import { factsView, linesView, stepsView } from "../results.js";
import { capitalised } from "../words.js";
import { optionsView } from "./options.js";

/** @import { Answer, Decision } from "../game.js" */

const MOST_RECENT_LINES = 8;

/**
 * The first two give the refusal that they lead to, if any.
 * @typedef {object} Replies
 * @property {(answer: Answer) => string} answer
 * @property {() => string} restAsUsual
 * @property {(() => void) | null} back
 * @property {() => void} cancel
 */

// What has happened varies in length, so it goes below the options, which stay under the thumb.
/** @type {(decision: Decision, replies: Replies) => HTMLElement} */
export function decisionView(decision, { answer, restAsUsual, back, cancel }) {
  const { path, context, known, since } = decision;
  const [id, sinceId] = [newId(), newId()];
  const fault = el("p", { class: "warning", role: "alert" });
  /** @type {(refusal: string) => boolean} */
  const isAllowed = (refusal) => {
    if (refusal) fill(fault, el("strong", {}, "Not allowed. "), refusal);
    return !refusal;
  };
  const name = capitalised(path.join(": "));
  const attributes = { id, class: "ask first", tabindex: "-1", "aria-describedby": sinceId };
  const ask = el("p", attributes, el("strong", {}, `${name}?`));
  const values = known.flatMap(({ title, facts }, at) => [
    at > 0 && el("p", { class: "basis" }, title),
    factsView(facts),
  ]);
  const recent = since.slice(-MOST_RECENT_LINES);
  if (since.length > recent.length) recent.unshift({ text: "…", tone: "aside" });
  return el(
    "form",
    { class: "question decision", "aria-labelledby": id },
    ask,
    context && el("p", { class: "basis" }, context),
    ...values,
    optionsView(decision, (option) => isAllowed(answer(option))),
    fault,
    el("div", { id: sinceId, class: "since" }, since.length > 0 && linesView(recent)),
    el(
      "div",
      { class: "actions" },
      back && button("Undo", {}, back),
      button("Rest as usual", {}, () => isAllowed(restAsUsual())),
      button("Cancel", {}, cancel),
    ),
    stepsView(decision),
  );
}
