// Listens to the engine through one play. It folds the compiler's sentences into calls and rounds,
// notes the rows and the dice, and stops for real dice.

import { _compare } from "../../../codegen/javascript/runtime/arithmetic.js";
import { _Dice, _term } from "../../../codegen/javascript/runtime/dice.js";
import { _poolTerms } from "../../../codegen/javascript/runtime/pools.js";
import { _checked } from "../../../codegen/javascript/runtime/rolling.js";
import { _equal } from "../../../codegen/javascript/runtime/values.js";
import { asDice, Cup, MOST_FACES } from "./dice.js";
import { realDraw, realThrow } from "./hand.js";
import { capitalised, inWords, nameOf, render } from "./words.js";

/** @import { Event, EventOf, Fact, Form, Game, Line, Output, Place, Result } from "./game.js" */
/** @import { _Story } from "../../../codegen/javascript/runtime/story.js" */
/** @import { Decision, Engine, Need, Value, Wanted } from "./game.js" */

const MOST_LINES = 3000;
const MOST_THROWS = 4;
const MOST_RECENT_LINES = 6;

/**
 * A called rule, which has outputs, or a round that is under way. `changes` has the tracked values
 * that have changed in it.
 * @typedef {{ line: Line & { lines: Line[] }, outputs?: Output[], changes: Changes }} Part
 * @typedef {Map<string, string>} Changes
 */

// Stops a play at a roll for which the GM is to throw real dice, or at a decision.
export class Waiting extends Error {
  /** @param {Wanted | Decision} wanted */
  constructor(wanted) {
    super();
    this.wanted = wanted;
  }
}

export class Narrator {
  cup = new Cup();
  // What the templates read beside an event's operands: see `Fact` in `prose/templates.py`.
  /** @type {Record<string, Value>} */
  facts = {};
  /** @type {Part[]} */
  parts = [];
  /** @type {(EventOf<"Supplying"> & { operands: Value[] })[]} */
  pending = [];
  /** @type {{ rounds: number, depth: number, hasEnded?: boolean }[]} */
  loops = [];
  /** @type {Map<string, Place>} */
  places = new Map();
  // How real dice gave the roll under way, if they gave all of it.
  /** @type {"total" | "faces" | ""} */
  real = "";
  /** @type {{ says?: number, operands: Value[] }} */
  change = { operands: [] };
  lineCount = 0;
  throwCount = 0;

  /**
   * @param {{ game: Game, engine: Engine }} table
   * @param {Pick<Form, "tells" | "shows">} form
   * @param {Result} result
   * @param {number[]} typed
   * @param {boolean} asks
   */
  constructor({ game, engine }, form, result, typed, asks) {
    /** @type {_Story} */
    this.story = new engine._Story();
    this.form = form;
    this.game = game;
    this.result = result;
    this.typed = [...typed];
    this.asks = asks;
    this.templates = game.events.templates;
  }

  finish() {
    const { result } = this;
    if (this.form.tells) [result.story, result.headings] = [this.story.lines, this.story.headings];
    result.places = [...this.places.values()];
    if (this.isFull()) result.lines.push({ text: this.game.events.phrases.tooLong, tone: "aside" });
  }

  /** @param {number} number @param {Value[]} operands @returns {unknown} */
  hear(number, operands) {
    if (this.story.isAside) return;
    const event = this.game.events.byNumber[number];
    const { facts, loops } = this;
    const [first, second, third] = operands;
    const words = () => this.words(event.says, operands);
    if (event.outdates) for (const part of this.ownParts()) part.changes.delete(event.outdates);
    switch (event.kind) {
      case "Entered":
        return this.enter(event, operands);
      case "Left":
        return this.leave(operands);
      case "Decided":
        facts[event.fact] = first !== null && first !== false;
        return;
      case "Supplying": {
        // The total of a rule that stands in for dice goes by the name of that roll.
        const outer = this.pending.at(-1);
        const { label } = event.isTotal && outer?.standsIn ? outer : event;
        return this.pending.push({ ...event, label, operands });
      }
      case "Throwing":
        return this.aboutToThrow(
          first,
          this.pending[this.pending.length - 1],
          second && nameOf(second),
        );
      case "InBraces":
        return this.inBraces(first, second, third, operands[3]);
      case "Said":
        facts.said = this.story.room < 0 ? "" : this.story.lines.at(-1);
        return this.say(words());
      case "Rolled":
        return this.rolled(event, operands);
      case "Offering":
        return this.aboutToTake(second, Number(third));
      case "Taken":
        return this.taken(event, operands);
      case "Played":
        facts.isReal = this.pending.pop()?.operands[0];
        return this.say(words(), "dice");
      case "Changing":
        this.change = { says: event.says, operands };
        return;
      case "Changed":
        return this.changed(event, operands);
      case "Tested":
        if (event.ends && first) this.closeRound().hasEnded = true;
        return this.say(words(), "aside");
      case "start":
        facts.isInLoop = true;
        return loops.push({ rounds: 0, depth: this.parts.length });
      case "round":
        loops[loops.length - 1].rounds += 1;
        this.closeRound();
        return this.open(event.says, operands);
      case "end":
        if (!this.closeRound().hasEnded) this.say(words(), "aside");
        facts.isInLoop = loops.length > 1;
        return loops.pop();
      case "Shifted":
        facts.steps = third < 0 ? -third : third;
        facts.isUp = third > 0;
        facts.isAtEnd = Math.abs(first._rank - second._rank) < facts.steps;
        return this.say(words());
      case "LookedUp":
      case "Picked": {
        const { table, across } = event;
        const column = across && (second % across) + 1;
        this.use({ table, row: Math.floor(second / (across ?? 1)), column });
        // Each column that is read looks its row up again, but a random table is rolled anew.
        return this.say(words(), undefined, event.kind === "Picked" ? [] : this.lines().slice(-1));
      }
      case "WorkedOut":
        // Once in a rule or a round is enough.
        return this.say(words(), undefined, this.lines());
      default:
        return this.say(words());
    }
  }

  /** @param {Place} place */
  use(place) {
    this.places.set(JSON.stringify(place), place);
  }

  isFull() {
    return this.lineCount > MOST_LINES;
  }

  /** @param {number | undefined} template @param {Value[]} operands */
  words(template, operands) {
    return this.isFull() || !template ? "" : render(this, template, operands);
  }

  // The lines of the innermost call or round.
  lines() {
    return this.parts.at(-1)?.line.lines ?? [];
  }

  /** @param {Line} line */
  add(line) {
    this.lineCount += 1;
    if (!this.isFull()) this.lines().push(line);
  }

  /** @param {string} words @param {Line["tone"]} [tone] @param {Line[]} unless not to repeat */
  say(words, tone, unless = []) {
    if (!words) return;
    const text = capitalised(/[.!?]$/.test(words) ? words : `${words}.`);
    if (!unless.some((line) => line.text === text)) this.add({ text, tone });
  }

  // A heading is filled in even past the last line, since it may have to ask for real dice.
  /** @param {number | undefined} heading @param {Value[]} operands @param {Output[]} [outputs] */
  open(heading, operands, outputs) {
    const text = render(this, heading ?? 0, operands);
    const line = { text, lines: this.parts.length ? [] : this.result.lines };
    this.add(line);
    this.parts.push({ line, outputs, changes: new Map() });
  }

  /** @param {EventOf<"Entered">} event @param {Value[]} operands */
  enter({ says, given, records = [], outputs = [] }, operands) {
    if (!this.parts.length) {
      this.result.given = this.words(given, operands);
      this.result.values.inputs = operands.slice(1);
    }
    for (const [at, table, presets] of records) {
      const row = presets.indexOf(operands[at]?._preset);
      if (row >= 0) this.use({ table, row });
    }
    this.open(says, operands, outputs);
  }

  /** @param {Value[]} operands */
  leave(operands) {
    const part = this.parts.pop();
    if (!part?.outputs) return;
    const facts = part.outputs
      .map((output, at) => ({ ...output, at }))
      .filter(({ at }) => operands[at + 1] !== null)
      .map((output) => ({ ...output, text: render(this, output.value, operands) }));
    const [shows = []] = this.parts.length ? [] : this.form.shows;
    const shown = shows.flatMap((at) => facts.filter((fact) => fact.at === at));
    const leading = shown.length ? shown : facts.filter((fact) => fact.leads);
    const leads = leading.length ? leading : facts.slice(-1);
    part.line.gist = leads.map(({ label, text }) => `${label} ${text}`).join(", ");
    if (this.parts.length) return;
    this.result.values.outputs = operands.slice(1);
    if (this.throwCount > MOST_THROWS) this.result.throws = [];
    const { throws } = this.result;
    const isThrow = (/** @type {Fact & Output} */ { label, text, isRoll }) =>
      throws.some((made) =>
        isRoll
          ? ` ${label}`.endsWith(` ${made.label}`)
          : made.label === label && made.total === text,
      );
    const others = facts.filter((fact) => !leads.includes(fact) && !isThrow(fact));
    this.result.leads = leads.map(({ label, text }) => ({ label, text }));
    this.result.facts = others.map(({ label, text }) => ({ label, text }));
  }

  /**
   * @param {_Dice} dice
   * @param {string} title of what they pick from, if anything
   * @param {string} before the text so far
   * @param {unknown} next the part of the cell that follows
   */
  inBraces(dice, title, before, next) {
    const around = `${before}…${typeof next === "string" ? next.trimEnd() : ""}`;
    const label = title ? `“${title}”` : around === "…" ? "how many" : `“${around}”`;
    this.aboutToThrow(dice, { label }, null);
  }

  /** @param {Value} held @param {{ label: string, isPool?: true }} roll @param {string | null} who */
  aboutToThrow(held, { label, isPool }, who) {
    const { cup, typed } = this;
    this.facts.dice = held;
    this.real = "";
    [cup.shares, cup.fixed] = [[], []];
    if (!this.asks && !typed.length) return;
    const stated = _checked(asDice(held, this.game.die));
    const kinds = isPool ? _poolTerms(stated) : [];
    const terms = (kinds.length === 1 ? kinds : stated.terms).filter((term) => term.number > 0);
    if (!terms.length) return;
    const dice = new _Dice(terms, stated.modifier);
    const { shares, need, isTotal } = realThrow(dice, Boolean(isPool), typed, cup.source);
    cup.fixed = shares;
    if (!need) this.real = isTotal ? "total" : "faces";
    else if (need.of)
      this.ask(`${label} (${need.of.place})`, need.of.dice, need.of.dice, need, who);
    else this.ask(label, held, dice, need, who);
  }

  /** @param {Value[]} items @param {number} number */
  aboutToTake(items, number) {
    const { cup, typed } = this;
    this.real = "";
    [cup.shares, cup.fixed] = [[], []];
    if ((!this.asks && !typed.length) || number > items.length) return;
    const { label, isDraw } = this.pending[this.pending.length - 1];
    const { shares, need } = realDraw(items, number, isDraw ? "card" : "place", typed);
    const die = new _Dice([_term(1, items.length)]);
    cup.fixed = shares;
    if (need) this.ask(label, die, die, need, "");
    else if (items.length > 1) this.real = "faces";
  }

  // The rounds and the first called rule tell whose turn it is. Deeper calls only add words.
  context() {
    const inner = this.parts.slice(1);
    const called = inner.findIndex((part) => part.outputs);
    return headings(inner.slice(0, called + 1 || inner.length));
  }

  /**
   * @param {string} label
   * @param {Value} held
   * @param {_Dice} dice
   * @param {Need} need
   * @param {string | null} who throws, or null for whoever the story is following
   */
  ask(label, held, dice, need, who) {
    if (!this.asks) return;
    throw new Waiting({
      label,
      who: who ?? this.story.scene.who,
      recent: this.story.lines.slice(-MOST_RECENT_LINES),
      standing: changesInWords(this.parts[0]),
      context: this.context(),
      name: inWords(held),
      dice,
      need,
    });
  }

  /** @param {EventOf<"Rolled">} event @param {Value[]} operands */
  rolled({ says, total: written }, operands) {
    const { cup, facts, game } = this;
    const [{ label, isPool }] = this.pending.splice(-1);
    // For a real total, the cup holds faces that nobody threw.
    const dice = this.real === "total" ? new _Dice([]) : asDice(facts.dice, game.die);
    facts.roll = label;
    facts.isReal = this.real;
    facts.hasTotals = dice.terms.some((term) => term.each);
    facts.isOneThrow = cup.shares.length === 1;
    facts.faces = this.isFull() || cup.listedFaces(dice, game.events.phrases);
    this.say(this.words(says, operands), "dice");
    if (!this.showsThrow()) return;
    const every = cup.facesOf(dice);
    const faces = every.length > MOST_FACES ? [] : every;
    const isMember = typeof operands[1] === "object" && operands[1]._steps;
    const total = (isPool || isMember) && faces.length ? "" : render(this, written, operands);
    this.result.throws.push({ label, dice: inWords(facts.dice), faces, total });
  }

  /** @param {Event} event @param {Value[]} operands */
  taken({ says }, operands) {
    const [{ label, isDraw }] = this.pending.splice(-1);
    this.facts.isReal = this.real;
    this.say(this.words(says, operands), "dice");
    if (!this.showsThrow()) return;
    const cards = [operands[1]].flat().map((card) => inWords(card));
    const [faces, total] = cards.length > MOST_FACES ? [[], inWords(operands[1])] : [cards, ""];
    this.result.throws.push({ label, dice: isDraw ? "drawn" : "at random", faces, total });
  }

  // The dice of a loop are told round by round, and not beside the outcome.
  showsThrow() {
    return !this.loops.length && ++this.throwCount <= MOST_THROWS;
  }

  /** @param {EventOf<"Changed">} event @param {Value[]} operands */
  changed({ label, value: written }, operands) {
    const { says, operands: before } = this.change;
    const value = operands[1];
    const way = _equal(before[0], value) ? 0 : _compare(before[0], value);
    const isSame = _equal(value, before.at(-1));
    Object.assign(this.facts, { value, isSame, isAtLow: way < 0, isAtHigh: way > 0 });
    this.say(this.words(says, before));
    const text = render(this, written, operands);
    const own = this.ownParts();
    if (own[0].changes.get(label) === text) return;
    for (const part of own) part.changes.set(label, text);
  }

  // The innermost call, and its rounds that are under way.
  ownParts() {
    return this.parts.slice(this.parts.findLastIndex((part) => part.outputs));
  }

  closeRound() {
    const loop = this.loops[this.loops.length - 1];
    const [round] = this.parts.splice(loop.depth);
    if (round) round.line.gist = changesInWords(round);
    this.facts.rounds = loop.rounds ? loop.rounds.toLocaleString("en") : "";
    return loop;
  }
}

/** @type {(parts: Part[]) => string} */
export function headings(parts) {
  return parts.map((part) => part.line.text).join(" › ");
}

/** @type {(part: Part) => string} */
function changesInWords({ changes }) {
  return [...changes].map((pair) => pair.join(" ")).join(", ");
}
