// Plays a rule with the decisions so far, and stops at the next.

import { headings, Narrator, Waiting } from "../narrator.js";
import { blankResult, narrated } from "../playing.js";
import { listInWords } from "../words.js";

/** @import { Deciding, Engine, EventOf, Form, Game, Line, Progress, Value } from "../game.js" */

/**
 * @param {{ game: Game, engine: Engine }} table
 * @param {Form} form
 * @param {object} inputs
 * @param {Progress} progress
 * @param {Deciding} deciding
 */
export function playDeciding({ game, engine }, form, inputs, { typed, asks }, deciding) {
  const narrator = new Prompter({ game, engine }, form, blankResult(form.title), typed, asks);
  narrator.asksDecisions = deciding.asks;
  // Every replay gets the same random numbers, so taking a decision back changes no die.
  let drawn = 0;
  narrator.cup.source = () => {
    if (drawn === deciding.shares.length) deciding.shares.push(Math.random());
    return deciding.shares[drawn++];
  };
  // A `chooser` would be offered every part of a pool, and a hand of 14 cards has too many.
  const chosen = Object.entries(form.decisions ?? {}).flatMap(([name, isRepeated]) => {
    const answers = deciding.made.filter((each) => each.name === name).map((each) => each.answer);
    return answers.length ? [[name, isRepeated ? answers : answers[0]]] : [];
  });
  return narrated(narrator, engine, form, inputs, { chosen: Object.fromEntries(chosen) });
}

class Prompter extends Narrator {
  asksDecisions = false;
  decidedAt = 0;
  /** @type {Line[]} */
  since = [];

  /** @param {number} number @param {Value[]} operands */
  hear(number, operands) {
    const event = this.game.events.byNumber[number];
    if (event.kind !== "Asking" || this.story.isAside) return super.hear(number, operands);
    const [isMade] = this.pending[this.pending.length - 1].operands;
    if (isMade) {
      // However long a game has been, the player must see what comes of this decision.
      this.lineCount = 0;
      this.since = [];
      this.decidedAt = this.story.lines.length + 1;
    } else if (this.asksDecisions && (event.isSome || operands[1].length)) {
      this.askFor(event, operands);
    }
  }

  /** @param {Line} line */
  add(line) {
    super.add(line);
    // The tests of `if` and `stop` would crowd out the dice and what they changed.
    if (this.isFull() || line.tone === "aside") return;
    this.since.push({ text: line.text, tone: line.lines ? "aside" : line.tone });
  }

  /** @param {EventOf<"Asking">} event @param {Value[]} operands */
  askFor({ unit = "", isSome }, [usual, options]) {
    const { pending, since } = this;
    if (this.isFull()) since.push({ text: this.game.events.phrases.tooLong, tone: "aside" });
    throw new Waiting({
      name: pending.map((step) => step.name).join("."),
      path: pending.map((step) => step.label),
      context: headings(this.parts.slice(1)),
      options,
      usual,
      unit,
      isSome: Boolean(isSome),
      known: this.known(),
      // The first line is the title of the form, or else the last decision.
      since: this.form.tells ? this.storySince(this.decidedAt) : since.slice(1),
      lines: this.result.lines,
    });
  }

  /** @param {number} start */
  storySince(start) {
    return this.story.lines.slice(start).map((text) => ({ text }));
  }

  // A value that a rule has handed on under the same name is shown once.
  known() {
    const shown = new Set();
    return this.pending.toReversed().flatMap(({ title = "", known = [], operands }) => {
      const facts = known
        .filter(([at]) => operands[at] !== null)
        .map(([at, label, unit]) => ({ label, text: listInWords([operands[at]].flat(), unit) }))
        .filter((fact) => !shown.has(JSON.stringify(fact)));
      for (const fact of facts) shown.add(JSON.stringify(fact));
      return facts.length ? [{ title, facts }] : [];
    });
  }
}
