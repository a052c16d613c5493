// A rule's form: its inputs, its buttons, and the place where the result appears.

import { questionView } from "./asking.js";
import { Chances } from "./chances.js";
import { heldInWords, holdsSame, inputsFrom, widgetFor } from "./controls.js";
import { all, button, el, fill, fold } from "./dom.js";
import { play } from "./playing.js";
import { detailViews, gistOf, outcomeView, stepsView } from "./results.js";
import { lightRows } from "./rows.js";

/** @import { Widget } from "./controls.js" */
/** @import { Decision, Form, Held, Progress, Result, Wanted } from "./game.js" */
/** @import { Screen } from "./start.js" */

export class FormView {
  /** @type {Widget[]} */
  widgets = [];
  required = el("div", { class: "fields" });
  optional = el("div", { class: "fields" });
  changes = el("span");
  output = el("div", { class: "result" });
  // The button that began the questions, which gets the focus back after them.
  /** @type {HTMLElement | undefined} */
  opener;

  /** @param {Screen} screen @param {Form} form @param {HTMLElement} card */
  constructor(screen, form, card) {
    this.screen = screen;
    this.form = form;
    this.card = card;
    this.chances = form.chances.length ? new Chances(form, screen.estimator) : null;
    const kept = screen.memory.recall(`inputs ${form.rule}`, { edition: -1, held: this.starts() });
    this.showFields(kept.edition === form.edition ? kept.held : this.starts());
    const answers = el("div", { class: "answers" }, this.output, this.chances?.element);
    this.element = el("div", { class: "play" }, this.inputsView(), answers);
    // Only a form that comes into view costs any trials.
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      // A warm-up call has the browser compile the rule before the first tap.
      play(screen, form, this.inputs(), [], false);
      if (!this.chances?.turn) this.chances?.follow(this.inputs());
    });
    watcher.observe(this.element);
  }

  starts() {
    return this.form.fields.map((field) => field.start);
  }

  /** @param {Held[]} held */
  showFields(held) {
    const { fields } = this.form;
    this.widgets = fields.map(({ label, control, hasDefault }, at) =>
      widgetFor(label, control, held[at], hasDefault),
    );
    const elements = this.widgets.map((widget) => widget.element);
    fill(this.required, ...elements.filter((_, at) => !fields[at].hasDefault));
    fill(this.optional, ...elements.filter((_, at) => fields[at].hasDefault));
    this.showChanges();
  }

  // Lists the changed defaults in the summary of their fold, so that none goes unnoticed.
  showChanges() {
    const changed = this.form.fields.flatMap(({ label, control, start, hasDefault }, at) => {
      const held = this.widgets[at].read();
      return hasDefault && !holdsSame(held, start)
        ? [`${label} ${heldInWords(held, control)}`]
        : [];
    });
    const offered = this.form.fields.flatMap((field) => (field.hasDefault ? field.label : []));
    fill(this.changes, changed.length ? changed.join(" · ") : offered.join(", "));
    this.changes.className = changed.length ? "changes" : "offered";
  }

  inputsView() {
    const { form } = this;
    const notes = form.notes.map((note) => el("p", { class: "basis", dir: "auto" }, note));
    const reset = button("Back to the defaults", {}, () => {
      const held = this.held();
      this.showFields(form.fields.map((field, at) => (field.hasDefault ? field.start : held[at])));
      this.changed();
    });
    const summary = el("summary", {}, "More ", this.changes);
    const hasMore = form.fields.some((field) => field.hasDefault);
    const more = hasMore ? [el("details", {}, summary, this.optional, reset, ...notes)] : notes;
    const verb = form.rolls.length ? "Roll" : "Work it out";
    const main = button(verb, { type: "submit", class: "main" }, () =>
      this.run({ typed: [], asks: false }),
    );
    const actions = el("div", { class: "actions go" }, main, ...this.otherWays());
    const view = el("form", {}, this.required, ...more, actions);
    view.addEventListener("input", () => this.changed());
    return view;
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

  held() {
    return this.widgets.map((widget) => widget.read());
  }

  inputs() {
    return inputsFrom(this.form.fields, this.held());
  }

  changed() {
    const { form, screen } = this;
    screen.memory.keep(`inputs ${form.rule}`, { edition: form.edition, held: this.held() });
    this.showChanges();
    this.blame("");
    // A result for other inputs shrinks to its outcome, which brings the new chances into view.
    this.output.classList.add("past");
    if (this.output.querySelector(".question, .refusal")) fill(this.output);
    this.chances?.follow(this.inputs());
  }

  // Marks the input that a refusal is about. The engine starts such a message with its name.
  /** @param {string} refusal */
  blame(refusal) {
    this.form.fields.forEach(({ name }, at) => {
      const { element } = this.widgets[at];
      const isBlamed = [" must be ", " is missing", "."].some((end) =>
        refusal.startsWith(name + end),
      );
      element.classList.toggle("blamed", isBlamed);
      if (isBlamed) element.closest("details")?.setAttribute("open", "");
    });
  }

  /** @param {Progress} progress */
  played({ typed, asks }) {
    return play(this.screen, this.form, this.inputs(), typed, asks);
  }

  /** @param {Progress} progress @param {Result | Wanted | Decision} next what comes of it */
  run(progress, next = this.played(progress)) {
    const { screen, output } = this;
    const { before } = progress;
    const back = before ? () => this.run(before) : null;
    const hadFocus = output.contains(document.activeElement);
    output.classList.remove("past");
    screen.dock.remember(this.card);
    if ("refusal" in next) {
      this.show(next, back);
      if (hadFocus) this.opener?.focus({ preventScroll: true });
    } else {
      const question = this.question(next, progress, back);
      fill(output, question);
      all(".first", question)[0].focus({ preventScroll: true });
    }
    output.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Wanted | Decision} wanted @param {Progress} now @param {(() => void) | null} back */
  question(wanted, now, back) {
    return questionView(/** @type {Wanted} */ (wanted), {
      answer: (shown) => this.run(shown.reduce(withFace, now)),
      // Undo is for a slip of the hand, and is no way to have the screen roll afresh.
      rollRest: () => this.run({ ...now, asks: false, before: now.deciding && now }),
      back,
    });
  }

  // `back` undoes the last real die or decision, since entering that ends the play at once.
  /** @param {Result} result @param {(() => void) | null} back */
  show(result, back) {
    const { screen, output } = this;
    const areStepsOpen = output.querySelector(":scope > details[open]") !== null;
    const used = lightRows(result.places, output, () => screen.dock.leave());
    const head = el("div", { class: "outcome" }, outcomeView(result), ...detailViews(result));
    const undo =
      back &&
      button("Undo", {}, () => {
        screen.log.drop(result);
        back();
      });
    fill(output, head, undo, used, stepsView(result, areStepsOpen));
    this.blame(result.refusal);
    screen.dock.announce(gistOf(result));
    if (!result.refusal) screen.log.add(result);
  }
}

/** @type {(before: Progress, face: number) => Progress} */
function withFace(before, face) {
  return { ...before, typed: [...before.typed, face], before };
}

// Inserts the form below a card's notes, but above its table or its steps, which may be long.
/** @type {(screen: Screen, form: Form, card: HTMLElement, View: typeof FormView) => void} */
export function addForm(screen, form, card, View) {
  const make = () => new View(screen, form, card).element;
  const key = `open ${form.rule}`;
  const element = form.isFolded
    ? fold(["Play this rule"], () => [make()], screen.memory.recall(key, false))
    : make();
  element.addEventListener("toggle", () => screen.memory.keep(key, element.hasAttribute("open")));
  element.classList.add("scripted", "form");
  card.insertBefore(element, card.querySelector(":scope > :is(.frame, ol, ul)"));
}
