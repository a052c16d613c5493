// Posts a result to Foundry's chat.

import { el } from "../../../screen/client/dom.js";
import { detailViews, outcomeView, storyView } from "../../../screen/client/results.js";

/** @import { Line, Result } from "../../../screen/client/game.js" */

// The chat message, addressed by the user's roll mode so that a private roll stays private.
/** @type {(result: Result) => ChatMessage.CreateData} */
export function messageOf(result) {
  const card = el(
    "div",
    { class: "rules-dsl result" },
    el("p", { class: "title" }, el("strong", {}, result.title)),
    result.given && el("p", { class: "given" }, result.given),
    outcomeView(result),
    ...detailViews(result),
    storyView(result),
    result.lines.length > 0 &&
      el("details", {}, el("summary", {}, "Steps"), wholeSteps(result.lines)),
  );
  isolateBrackets(card);
  /** @type {ChatMessage.CreateData} */
  const message = { content: card.outerHTML, speaker: ChatMessage.getSpeaker() };
  /** @type {typeof ChatMessage & SinceFoundry14} */
  const chat = ChatMessage;
  return chat.applyMode ? chat.applyMode(message) : chat.applyRollMode(message, "roll");
}

/** @type {(message: ChatMessage.CreateData) => Promise<void>} */
export async function post(message) {
  // Foundry 13 hides a blind message from its author only if it has a Roll. Any will do, as the
  // card is shown in its place. Others get none: it would tell everyone that a roll was made.
  const rolls = message.blind ? [await new Roll("0").evaluate()] : [];
  await ChatMessage.create({ ...message, rolls });
}

// All steps at once, since a message has no script to build them when they are unfolded.
/** @type {(lines: Line[]) => HTMLElement} */
function wholeSteps(lines) {
  const items = lines.map(({ text, gist, lines: inner }) =>
    el("li", {}, gist ? `${text} → ${gist}` : text, inner && inner.length > 0 && wholeSteps(inner)),
  );
  return el("ul", {}, ...items);
}

// Foundry looks for `[[…]]` and `@…[…]{…}` in each stretch of text, so brackets stand alone.
/** @type {(parent: Node) => void} */
function isolateBrackets(parent) {
  for (const child of [...parent.childNodes]) {
    if (child instanceof Text) {
      const parts = child.data.split(/([[\]{}])/);
      child.replaceWith(...parts.map((part, at) => (at % 2 ? el("span", {}, part) : part)));
    } else isolateBrackets(child);
  }
}
