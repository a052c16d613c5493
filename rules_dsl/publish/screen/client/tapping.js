// Makes a button of all dice that a cell or a note mentions.

import { diceIn, MOST_FACES, thrown } from "./dice.js";
import { all, button, el } from "./dom.js";
import { blankResult } from "./playing.js";
import { throwView } from "./results.js";

/** @import { Screen } from "./start.js" */

const SOME_DICE = String.raw`\d*d(?:\d+|f|%)!{0,2}(?:(?:k[hl]?|d[hl])\d*)?(?: ?[×*x] ?\d+)?`;
const CALLED_DICE = String.raw`(?:reroll|explode|compound)\(${SOME_DICE}(?:, ?[\d.+, [\]]+)?\)`;
const ADDED_NUMBER = String.raw`\d+(?![\p{L}\p{N}%/]|[.,]\d)`;
const THROWN_TERM = `(?:${CALLED_DICE}|${SOME_DICE})`;
const ADDED_TERM = `(?:(?:[+−-]| [+−-] )(?:${THROWN_TERM}|${ADDED_NUMBER}))`;
// A signed code such as −3D changes a roll and is not one. Nor is the first half of a longer sum.
const MENTIONED_DICE = new RegExp(
  String.raw`(?<![\p{L}\p{N}_.])(?:${THROWN_TERM}${ADDED_TERM}*` +
    String.raw`|(?<![+−–-])\d+D(?: ?[+−-] ?${ADDED_NUMBER})?)(?![\p{L}\p{N}_])`,
  "giu",
);

/** @type {(screen: Screen) => void} */
export function makeDiceTappable(screen) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    const parent = /\dd|d[\df%]/i.test(text.data) ? text.parentElement : null;
    if (parent?.closest("p, li, dd, td, th") && !parent.closest("a, svg")) texts.push(text);
  }
  for (const text of texts) {
    for (const found of [...text.data.matchAll(MENTIONED_DICE)].reverse()) {
      const dice = diceIn(found[0], screen.game.die);
      if (!dice || screen.game.titles.some((title) => isPartOf(title, found))) continue;
      const mention = text.splitText(found.index);
      mention.splitText(found[0].length);
      const tap = button(found[0], { class: "dice", title: `Roll ${found[0]}` }, () => {
        const card = tap.closest(".card");
        const title = card?.querySelector(".title")?.textContent ?? "Dice";
        // The dice at the head of a random table roll on that table.
        const [roll] = card && tap.matches("thead th:first-child *") ? all(".go .main", card) : [];
        if (roll) roll.click();
        else showThrow(screen, thrown(dice, found[0]), title);
      });
      mention.replaceWith(tap);
    }
  }
}

// The D6 of a game's title is no roll.
/** @type {(title: string, found: RegExpExecArray) => boolean} */
function isPartOf(title, { index, input, 0: dice }) {
  const start = input.lastIndexOf(title, index);
  return title !== dice && start >= 0 && start + title.length > index;
}

/** @type {(screen: Screen, made: ReturnType<typeof thrown>, title: string) => void} */
function showThrow({ dock, log }, made, title) {
  const shown = made.faces.length > MOST_FACES ? { ...made, faces: [] } : made;
  const total = el("strong", { class: "total" }, made.total);
  dock.notify(el("div", { class: "outcome" }, total, throwView({ ...shown, total: "" })));
  dock.announce(`${made.dice}: ${made.total}`);
  const leads = [{ label: made.dice, text: made.total }];
  log.add({ ...blankResult(title), leads, throws: [shown] });
}
