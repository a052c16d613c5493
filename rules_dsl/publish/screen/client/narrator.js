// Listens to the engine through one play, and writes down what happens.

import { _compare } from "../../../codegen/javascript/runtime/arithmetic.js";
import { _Dice } from "../../../codegen/javascript/runtime/dice.js";
import { _checked, _poolTerm } from "../../../codegen/javascript/runtime/rolling.js";
import { asDice, Cup, MOST_FACES } from "./dice.js";
import { realThrow } from "./hand.js";
import { capitalised, filledIn, inputsInWords, inWords, listing } from "./words.js";

/** @import { Event, EventOf, Fact, Game, Line, Output, Place, Result } from "./game.js" */
/** @import { Throw, Value, Wanted, Wording } from "./game.js" */

const MOST_LINES = 3000;
const MOST_THROWS = 4;

/**
 * A called rule, which has outputs, or a round that is under way. `changes` has the tracked values
 * that have changed in it.
 * @typedef {{ line: Line & { lines: Line[] }, outputs?: Output[], changes: Map<string, string> }} Part
 */

// Stops a play at a roll for which the GM is to throw real dice.
export class DiceWanted extends Error {
  /** @param {Wanted} wanted */
  constructor(wanted) {
    super();
    this.wanted = wanted;
  }
}

export class Narrator {
  cup = new Cup();
  /** @type {Part[]} */
  parts = [];
  /** @type {EventOf<"prepare">[]} */
  pending = [];
  /** @type {{ rounds: number, depth: number }[]} */
  loops = [];
  /** @type {Map<number, boolean>} */
  decisions = new Map();
  /** @type {Map<string, Place>} */
  places = new Map();
  /** @type {Value} */
  dice = null;
  // What real dice have told of the roll under way, if they have told all of it.
  /** @type {"total" | "faces" | ""} */
  told = "";
  change = { value: /** @type {Value} */ (null), how: "" };
  lineCount = 0;
  throwCount = 0;

  /** @param {Game} game @param {Result} result @param {number[]} typed @param {boolean} asks */
  constructor(game, result, typed, asks) {
    this.game = game;
    this.result = result;
    this.typed = [...typed];
    this.asks = asks;
  }

  /** @type {(number: number, first: Value, ...rest: Value[]) => void} */
  hear = (number, first, ...rest) => {
    const event = this.game.events[number];
    if (event) this.follow(event, first, rest);
  };

  finish() {
    const { result } = this;
    result.places = [...this.places.values()];
    if (this.lineCount > MOST_LINES) {
      result.lines.push({ text: "The rest is too long to tell.", tone: "aside" });
    }
  }

  /** @param {Event} event @param {Value} first @param {Value[]} rest @returns {unknown} */
  follow(event, first, rest) {
    switch (event.kind) {
      case "enter":
        return this.enter(event, rest);
      case "leave":
        return this.leave(rest);
      case "decide":
        return this.decisions.set(event.decision, first !== null && first !== false);
      case "prepare":
        return this.pending.push(event);
      case "throw":
        return this.aboutToThrow(first);
      case "rolled":
        return this.rolled(inWords(rest[0], event.shape));
      case "played":
        return this.pending.pop();
      case "value": {
        const how = this.working(event.how, rest[0], rest);
        return this.say(`${event.label} is ${inWords(rest[0], event.shape)}${how}`);
      }
      case "formula":
        return this.workedOut(event, first, rest);
      case "change":
        this.change = { value: first, how: this.working(event.how, first, rest) };
        return;
      case "track":
      case "set":
        return this.changed(event, rest[0]);
      case "test":
      case "until":
        if (event.kind === "until") this.endRound();
        return this.say(this.words(first ? event.yes : event.no, first, rest).text, "aside");
      case "lookup":
        return this.lookedUp(event, first, rest[0], rest.slice(1));
      case "pick":
        return this.picked(event, first, rest[0], rest[1]);
      case "start":
        return this.loops.push({ rounds: 0, depth: this.parts.length });
      case "round":
        return this.startRound(event, rest[0]);
      case "end":
        this.endRound();
        return this.loops.pop();
    }
  }

  /** @param {Place} place */
  use(place) {
    this.places.set(JSON.stringify(place), place);
  }

  /** @param {Wording} wording @param {Value} outcome @param {Value[]} values */
  words(wording, outcome, values) {
    /** @type {string[]} */
    const reasons = [];
    if (this.lineCount > MOST_LINES) return { text: "", reasons };
    const use = this.use.bind(this);
    const text = filledIn(wording, { outcome, values, decisions: this.decisions, reasons, use });
    return { text, reasons };
  }

  // What follows a value in its sentence.
  /** @param {Wording} wording @param {Value} outcome @param {Value[]} values */
  working(wording, outcome, values) {
    const { text, reasons } = this.words(wording, outcome, values);
    return (text ? `: ${text}` : "") + (reasons.length ? `, since ${listing(reasons)}` : "");
  }

  /** @param {Line} line */
  add(line) {
    this.lineCount += 1;
    if (this.lineCount <= MOST_LINES) this.parts.at(-1)?.line.lines.push(line);
  }

  /** @param {string} words @param {Line["tone"]} [tone] */
  say(words, tone) {
    const text = capitalised(/[.!?]$/.test(words) ? words : `${words}.`);
    if (words) this.add({ text, tone });
  }

  /** @param {string} text @param {Output[]} [outputs] */
  open(text, outputs) {
    const line = { text, lines: this.parts.length ? [] : this.result.lines };
    this.add(line);
    this.parts.push({ line, outputs, changes: new Map() });
  }

  /** @param {EventOf<"enter">} event @param {Value[]} values */
  enter({ title, inputs, outputs }, values) {
    const given = inputsInWords(inputs, values);
    if (!this.parts.length) this.result.given = given;
    inputs.forEach(({ table, presets = [] }, at) => {
      const row = presets.indexOf(values[at]?._preset);
      if (table && row >= 0) this.use({ table, row });
    });
    this.open(given ? `${title}: ${given}` : title, outputs);
  }

  /** @param {Value[]} values */
  leave(values) {
    const part = this.parts.pop();
    if (!part?.outputs) return;
    /** @type {(output: Output, at: number) => Fact & Output} */
    const factOf = (output, at) => ({ ...output, text: inWords(values[at], output.shape) });
    const facts = part.outputs.map(factOf).filter((_, at) => values[at] !== null);
    const leading = facts.filter((fact) => fact.leads);
    const leads = leading.length ? leading : facts.slice(-1);
    part.line.gist = leads.map(({ label, text }) => `${label} ${text}`).join(", ");
    if (this.parts.length) return;
    if (this.throwCount > MOST_THROWS) this.result.throws = [];
    const { throws } = this.result;
    const isThrow = (/** @type {Fact & Output} */ { label, text, isRoll }) =>
      throws.some((made) => isRoll || (made.label === label && made.total === text));
    const others = facts.filter((fact) => !leads.includes(fact) && !isThrow(fact));
    this.result.leads = leads.map(({ label, text }) => ({ label, text }));
    this.result.facts = others.map(({ label, text }) => ({ label, text }));
  }

  // The total of a rule that stands in for dice goes by the name of that roll.
  rollLabel() {
    const { pending } = this;
    const at = pending.findLastIndex(
      ({ roll }, at) => roll !== "total" || !pending[at - 1]?.standsIn,
    );
    return pending[at].label;
  }

  /** @param {Value} held */
  aboutToThrow(held) {
    const { cup, typed } = this;
    this.dice = held;
    this.told = "";
    cup.shares = [];
    if (!this.asks && !typed.length) return;
    const isPool = this.pending.at(-1)?.isPool ?? false;
    const stated = _checked(asDice(held, this.game.die));
    const terms = (isPool ? [_poolTerm(stated)] : stated.terms).filter((term) => term.number > 0);
    if (!terms.length) return;
    const dice = new _Dice(terms, stated.modifier);
    const { shares, need, isTotal } = realThrow(dice, isPool, typed, cup.source);
    cup.fixed = shares;
    if (!need) this.told = isTotal ? "total" : "faces";
    if (!need || !this.asks) return;
    // The rounds and the first called rule tell whose turn it is. Deeper calls only add words.
    const [own, ...inner] = this.parts;
    const called = inner.findIndex((part) => part.outputs);
    const context = inner.slice(0, called + 1 || inner.length).map((part) => part.line.text);
    throw new DiceWanted({
      label: this.rollLabel(),
      standing: changesInWords(own),
      context: context.join(" › "),
      name: inWords(held),
      dice,
      need,
    });
  }

  /** @param {string} total */
  rolled(total) {
    const [label, dice] = [this.rollLabel(), inWords(this.dice)];
    const isPool = this.pending.pop()?.isPool;
    // For a real total, the cup holds faces that nobody threw.
    const every = this.told === "total" ? [] : this.cup.facesOf(asDice(this.dice, this.game.die));
    const faces = every.length > MOST_FACES ? [] : every;
    this.cup.fixed = [];
    let outcome = total;
    if (faces.length > 1 || (faces.length && `${faces[0]}` !== total.replace("%", ""))) {
      outcome = `${listing(faces.map(String))}${isPool ? "" : `, which makes ${total}`}`;
    }
    const whose = this.told && "the dice at the table gave ";
    this.say(`Roll ${dice} for ${label}: ${whose}${outcome}`, "dice");
    this.noteThrow({ label, dice, faces, total: isPool && faces.length ? "" : total });
  }

  // The dice of a loop are told round by round, and not beside the outcome.
  /** @param {Throw} made */
  noteThrow(made) {
    if (this.loops.length) return;
    this.throwCount += 1;
    if (this.throwCount <= MOST_THROWS) this.result.throws.push(made);
  }

  /** @param {EventOf<"track" | "set">} event @param {Value} value */
  changed({ kind, label, shape }, value) {
    const text = inWords(value, shape);
    const way = text === inWords(this.change.value, shape) ? 0 : _compare(this.change.value, value);
    const held = way ? `, but it goes no ${way < 0 ? "lower" : "higher"}` : "";
    this.say(
      `${label} ${kind === "set" ? "is now" : "starts at"} ${text}${this.change.how}${held}`,
    );
    const rule = this.parts.findLastIndex((part) => part.outputs);
    if (this.parts[rule].changes.get(label) === text) return;
    for (const part of this.parts.slice(rule)) part.changes.set(label, text);
  }

  /** @param {EventOf<"lookup">} event @param {Value} answer @param {number} at @param {Value[]} keys */
  lookedUp({ table, title, inputs, shape, across }, answer, at, keys) {
    if (across) this.use({ table, row: Math.floor(at / across), column: (at % across) + 1 });
    else this.use({ table, row: at });
    const words = `Look up ${inputsInWords(inputs, keys) || "none"} in “${title}”: ${inWords(answer, shape)}`;
    // Each column that is read looks its row up again.
    if (!this.parts.at(-1)?.line.lines.at(-1)?.text.startsWith(`${words}.`)) this.say(words);
  }

  /** @param {EventOf<"formula">} event @param {Value} answer @param {Value[]} inputs */
  workedOut({ says, shape, how }, answer, inputs) {
    if (this.lineCount > MOST_LINES) return;
    const value = shape === null ? "" : inWords(answer, shape);
    const words = this.words(says, answer, inputs).text + value + this.working(how, answer, inputs);
    // Once in a rule or a round is enough.
    const text = capitalised(`${words}.`);
    if (!this.parts.at(-1)?.line.lines.some((line) => line.text === text)) this.say(words);
  }

  /** @param {EventOf<"pick">} event @param {Value} answer @param {number} row @param {Value} total */
  picked({ table, title, shape, says }, answer, row, total) {
    this.use({ table, row });
    this.say(`In “${title}”, ${total} says ${says ? says[row] : inWords(answer, shape)}`);
  }

  /** @param {EventOf<"round">} event @param {Value} item */
  startRound({ label, shape }, item) {
    this.endRound();
    const loop = this.loops[this.loops.length - 1];
    loop.rounds += 1;
    this.open(label ? `For ${label} ${inWords(item, shape)}` : `Round ${loop.rounds}`);
  }

  endRound() {
    const loop = this.loops.at(-1);
    const round = loop && this.parts.length > loop.depth && this.parts.pop();
    if (round) round.line.gist = changesInWords(round);
  }
}

/** @type {(part: Part) => string} */
function changesInWords({ changes }) {
  return [...changes].map((pair) => pair.join(" ")).join(", ");
}
