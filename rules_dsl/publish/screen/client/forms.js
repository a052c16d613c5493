// A rule's form: its inputs, its buttons, and the place where the result appears.

import { questionView } from "./asking.js";
import { Chances } from "./chances.js";
import { heldInWords, holdsSame, inputsFrom, widgetFor } from "./controls.js";
import { all, button, el, fill, fold } from "./dom.js";
import { play } from "./playing.js";
import { detailViews, gistOf, outcomeView, stepsView } from "./results.js";
import { lightRows } from "./rows.js";

/** @import { Widget } from "./controls.js" */
/** @import { Form, Held, Result } from "./game.js" */
/** @import { Screen } from "./start.js" */

export class FormView {
  /** @type {Widget[]} */
  widgets = [];
  required = el("div", { class: "fields" });
  optional = el("div", { class: "fields" });
  changes = el("span");
  output = el("div", { class: "result" });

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
    const rolls = form.rolls.length > 0;
    const actions = el(
      "div",
      { class: "actions go" },
      button(rolls ? "Roll" : "Work it out", { type: "submit", class: "main" }, () =>
        this.run([], false),
      ),
      rolls && button("Real dice", {}, () => this.run([], true)),
    );
    const view = el("form", {}, this.required, ...more, actions);
    view.addEventListener("input", () => this.changed());
    return view;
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

  /** @param {number[]} typed @param {boolean} asks */
  run(typed, asks) {
    const { form, screen, output } = this;
    const next = play(screen, form, this.inputs(), typed, asks);
    const back = typed.length ? () => this.run(typed.slice(0, -1), true) : null;
    const hadFocus = output.contains(document.activeElement);
    output.classList.remove("past");
    screen.dock.remember(this.card);
    if ("refusal" in next) {
      this.show(next, asks ? back : null);
      if (hadFocus) all(".go button", this.element).at(-1)?.focus({ preventScroll: true });
    } else {
      const question = questionView(next, {
        answer: (shown) => this.run([...typed, ...shown], true),
        rollRest: () => this.run(typed, false),
        back,
      });
      fill(output, question);
      all(".first", question)[0].focus({ preventScroll: true });
    }
    output.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  // `back` undoes the last real die, since entering that ends the play at once.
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

// Inserts the form below a card's notes, but above its table or its steps, which may be long.
/** @type {(screen: Screen, form: Form, card: HTMLElement) => void} */
export function addForm(screen, form, card) {
  const make = () => new FormView(screen, form, card).element;
  const key = `open ${form.rule}`;
  const element = form.isFolded
    ? fold(["Play this rule"], () => [make()], screen.memory.recall(key, false))
    : make();
  element.addEventListener("toggle", () => screen.memory.keep(key, element.hasAttribute("open")));
  element.classList.add("scripted", "form");
  card.insertBefore(element, card.querySelector(":scope > :is(.frame, ol, ul)"));
}
