// A rule's form: its inputs, its buttons, and the place where the result appears.

import { questionView } from "./asking.js";
import { Chances } from "./chances.js";
import { all, button, el, fill, fold } from "./dom.js";
import { InputsView } from "./inputs.js";
import { KeptInputs } from "./keeping/inputs.js";
import { flattened, unflattened } from "./keeping/under_way.js";
import { play } from "./playing.js";
import { detailViews, gistOf, outcomeView, stepsView, storyView } from "./results.js";
import { changesOf, offersView, targetOf } from "./roster/applying.js";
import { lightRows } from "./rows.js";
import { listing } from "./words.js";

/** @import { Decision, Form, Offer, Progress, Result, Wanted } from "./game.js" */
/** @import { Screen } from "./start.js" */

const LINES_IN_VIEW = 12;

export class FormView {
  output = el("div", { class: "result" });
  // The button that began the questions, which gets the focus back after them.
  /** @type {HTMLElement | undefined} */
  opener;
  updateOffers = () => {};
  isKeeping = false;

  /** @param {Screen} screen @param {Form} form @param {HTMLElement} card @param {KeptInputs} kept */
  constructor(screen, form, card, kept) {
    this.screen = screen;
    this.form = form;
    this.card = card;
    this.underWay = `play ${kept.key}`;
    this.chances = form.chances.length ? new Chances(form, screen.estimator) : null;
    this.inputs = new InputsView(screen, form, kept, (isTyped) => this.changed(isTyped));
    const verb = form.rolls.length ? "Roll" : "Work it out";
    const main = button(verb, { type: "submit", class: "main" }, () =>
      this.run({ typed: [], asks: false }),
    );
    const actions = el("div", { class: "actions go" }, main, ...this.otherWays());
    const answers = el("div", { class: "answers" }, this.output, this.chances?.element);
    this.element = el(
      "div",
      { class: "play" },
      el("form", {}, this.inputs.element, actions),
      answers,
    );
    screen.memory.watch((keys) => {
      this.updateOffers();
      if (keys.includes(this.underWay) && !this.isKeeping) this.resume();
    });
    // Only a form that comes into view costs any trials.
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      // A warm-up has the browser compile the rule and its views before the first tap.
      const result = play(screen, form, this.inputs.named(), [], false);
      if ("refusal" in result && !result.refusal) this.viewsOf(result, "", this.offersOf(result));
      if (!this.chances?.turn) this.chances?.follow(this.inputs.plain());
    });
    watcher.observe(this.element);
    this.resume();
  }

  // The buttons beside Roll.
  otherWays() {
    return this.form.rolls.length ? [this.way("Real dice", true)] : [];
  }

  /** @param {string} name @param {boolean} asks for real dice */
  way(name, asks) {
    const element = button(name, {}, () => {
      this.opener = element;
      this.run(this.opening(asks));
    });
    return element;
  }

  /** @param {boolean} asks @returns {Progress} */
  opening(asks) {
    return { typed: [], asks };
  }

  /** @param {boolean} isTyped and not applied, or changed elsewhere */
  changed(isTyped) {
    const { output } = this;
    this.inputs.blame("");
    // A result for other inputs shrinks to its outcome, which brings the new chances into view.
    if (isTyped) output.classList.add("past");
    if (output.querySelector(".refusal")) fill(output);
    if (isTyped) this.keepUnderWay(null);
    this.resume();
    if (isTyped || this.chances?.turn) this.chances?.follow(this.inputs.plain());
  }

  /** @param {Progress | null} progress */
  keepUnderWay(progress) {
    const { memory, game } = this.screen;
    const stamp = { edition: game.edition, inputs: this.inputs.digest };
    if (!progress && !memory.texts.has(this.underWay)) return;
    this.isKeeping = true;
    memory.keep(this.underWay, progress && { ...stamp, ...flattened(progress) });
    this.isKeeping = false;
  }

  // Shows the play that is kept, from before a reload or from another tab. Under other rules or
  // inputs, the same numbers would answer other questions.
  resume() {
    const { memory, game } = this.screen;
    const kept = memory.recall(this.underWay);
    const progress = kept && unflattened(kept);
    if (progress || this.output.querySelector(".question, .cut-off")) fill(this.output);
    if (!progress) return;
    this.output.classList.remove("past");
    const stands = kept.edition === game.edition && kept.inputs === this.inputs.digest;
    const next = stands && this.played(progress);
    if (next && !("refusal" in next)) return this.ask(next, progress);
    const typed = kept.typed.length ? ` You had entered ${listing(kept.typed.map(String))}.` : "";
    const words = `The rules or the inputs have changed under a play that was under way.${typed}`;
    fill(this.output, el("p", { class: "warning cut-off" }, words));
  }

  /** @param {Progress} progress */
  played({ typed, asks }) {
    return play(this.screen, this.form, this.inputs.named(), typed, asks);
  }

  /** @param {Progress} progress @param {Result | Wanted | Decision} next what comes of it */
  run(progress, next = this.played(progress)) {
    const { screen, output } = this;
    const hadFocus = output.contains(document.activeElement);
    output.classList.remove("past");
    screen.dock.remember(this.card);
    this.keepUnderWay("refusal" in next ? null : progress);
    if ("refusal" in next) {
      this.show(next, this.back(progress));
      if (hadFocus) this.opener?.focus({ preventScroll: true });
    } else {
      this.ask(next, progress);
      all(".first", output)[0].focus({ preventScroll: true });
    }
    output.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Progress} progress */
  back({ before }) {
    return before ? () => this.run(before) : null;
  }

  /** @param {Wanted | Decision} wanted @param {Progress} now */
  ask(wanted, now) {
    fill(this.output, this.question(wanted, now, this.back(now)));
  }

  cancel() {
    this.keepUnderWay(null);
    fill(this.output);
    this.opener?.focus();
  }

  /** @param {Wanted | Decision} wanted @param {Progress} now @param {(() => void) | null} back */
  question(wanted, now, back) {
    return questionView(/** @type {Wanted} */ (wanted), {
      answer: (shown) => this.run(shown.reduce(withFace, now)),
      // Undo is for a slip of the hand, and is no way to have the screen roll afresh.
      rollRest: () => this.run({ ...now, asks: false, before: now.deciding && now }),
      back,
      cancel: () => this.cancel(),
    });
  }

  /** @param {Result} result @returns {Offer[]} */
  offersOf({ values }) {
    const { screen, form, inputs } = this;
    const held = inputs.held();
    return form.applies.flatMap(([output, input, at]) => {
      if (values.outputs[output] === null) return [];
      /** @type {[unknown, unknown]} */
      const ends = [values.inputs[input], values.outputs[output]];
      const changes = changesOf(screen, inputs.kept.key, form.fields[at], held[at], values, ends);
      return changes.length ? [{ label: targetOf(changes), changes }] : [];
    });
  }

  /** @param {Result} result @param {string} key in the log @param {Offer[]} offers */
  viewsOf(result, key, offers) {
    const head = el("div", { class: "outcome" }, outcomeView(result));
    // The other outputs would keep a story out of sight, so they go below it.
    const below = el("div", {}, storyView(result, LINES_IN_VIEW));
    for (const view of detailViews(result))
      if (view) (result.story.length ? below : head).append(view);
    const [offered, update] = offersView(this.screen, key, offers);
    return { head, offered, update, below };
  }

  // `back` undoes the last real die or decision, since entering that ends the play at once.
  /** @param {Result} result @param {(() => void) | null} back */
  show(result, back) {
    const { screen, output } = this;
    const areStepsOpen = output.querySelector(":scope > details[open]") !== null;
    const used = lightRows(result.places, output, () => screen.dock.leave());
    const offers = result.refusal ? [] : this.offersOf(result);
    const key = result.refusal ? "" : screen.log.add(result, offers);
    const { head, offered, update, below } = this.viewsOf(result, key, offers);
    this.updateOffers = update;
    const undo =
      back &&
      button("Undo", {}, () => {
        screen.log.drop(key);
        back();
      });
    fill(output, head, offered, undo, below, used, stepsView(result, areStepsOpen));
    this.inputs.blame(result.blamed);
    screen.dock.announce(gistOf(result));
  }
}

/** @type {(before: Progress, face: number) => Progress} */
function withFace(before, face) {
  return { ...before, typed: [...before.typed, face], before };
}

/**
 * Inserts the form below a card's notes, but above its table or its steps, which may be long.
 * @param {Screen} screen
 * @param {Form} form
 * @param {string} name which no other form has
 * @param {HTMLElement} card
 * @param {typeof FormView} View
 */
export function addForm(screen, form, name, card, View) {
  const { memory } = screen;
  const kept = new KeptInputs(memory, form, name);
  screen.inputs.set(kept.key, kept);
  const make = () => new View(screen, form, card, kept).element;
  const key = `open ${name}`;
  const isOpen = Boolean(memory.recall(key));
  const element = form.isFolded ? fold(["Play this rule"], () => [make()], isOpen) : make();
  element.addEventListener("toggle", () => memory.keep(key, element.hasAttribute("open") || null));
  element.classList.add("scripted", "form");
  card.insertBefore(element, card.querySelector(":scope > :is(.frame, ol, ul)"));
}
