// The inputs of a rule's form, which are kept, and follow other tabs and the roster.

import { widgetFor } from "./controls.js";
import { button, el, fill } from "./dom.js";
import { heldInWords, holdsSame, inputsFrom } from "./held.js";
import { MEMBER, recordIn } from "./roster/roster.js";
import { listing } from "./words.js";

/** @import { Widget } from "./controls.js" */
/** @import { Form, Held, Note } from "./game.js" */
/** @import { KeptInputs } from "./keeping/inputs.js" */
/** @import { Screen } from "./start.js" */

export class InputsView {
  /** @type {Widget[]} */
  widgets = [];
  required = el("div", { class: "fields" });
  optional = el("div", { class: "fields" });
  changes = el("span");
  losses = el("p", { class: "warning" });
  isWriting = false;

  /**
   * @param {Screen} screen
   * @param {Form} form
   * @param {KeptInputs} kept
   * @param {(isTyped: boolean) => void} changed hears of each change to what the engine would get
   */
  constructor(screen, form, kept, changed) {
    this.screen = screen;
    this.form = form;
    this.kept = kept;
    this.showKept();
    this.element = el(
      "div",
      { class: "inputs" },
      this.losses,
      this.required,
      ...this.more(changed),
    );
    this.digest = this.digestNow();
    this.element.addEventListener("input", () => this.typed(changed));
    this.element.addEventListener("probe", (event) => this.isRefused() && event.preventDefault());
    const hasRecords = form.fields.some((field) => recordIn(field.control).length);
    screen.memory.watch((keys) => {
      const isOfRoster = hasRecords && keys.some((key) => key.startsWith(MEMBER));
      const isOfForm = keys.includes(kept.key) && !this.isWriting;
      if (!isOfRoster && !isOfForm) return;
      if (isOfForm) this.showKept();
      for (const widget of this.widgets) widget.refresh?.();
      const before = this.digest;
      this.digest = this.digestNow();
      if (this.digest !== before) changed(false);
    });
  }

  showKept() {
    const { held, losses } = this.kept.read();
    this.show(held);
    fill(this.losses, losses.length > 0 && `No longer fits the rules: ${listing(losses)}.`);
  }

  /** @param {Held[]} held */
  show(held) {
    const { fields } = this.form;
    const before = this.widgets;
    this.widgets = fields.map(({ label, control, hasDefault }, at) =>
      before[at] && holdsSame(before[at].read(), held[at])
        ? before[at]
        : widgetFor(label, control, held[at], hasDefault, this.screen.roster),
    );
    this.widgets.forEach(({ element }, at) => {
      if (!before[at]) (fields[at].hasDefault ? this.optional : this.required).append(element);
      else if (before[at].element !== element) before[at].element.replaceWith(element);
    });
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

  /** @param {(isTyped: boolean) => void} changed */
  more(changed) {
    const { fields } = this.form;
    const notes = (new Map(Object.entries(this.screen.game.notes)).get(this.form.rule) ?? []).map(
      noteView,
    );
    if (!fields.some((field) => field.hasDefault)) return notes;
    const reset = button("Back to the defaults", {}, () => {
      const held = this.held();
      this.show(fields.map((field, at) => (field.hasDefault ? field.start : held[at])));
      this.typed(changed);
    });
    const summary = el("summary", {}, "More ", this.changes);
    return [el("details", {}, summary, this.optional, reset, ...notes)];
  }

  /** @param {(isTyped: boolean) => void} changed */
  typed(changed) {
    this.isWriting = true;
    this.kept.write(this.held());
    this.isWriting = false;
    this.digest = this.digestNow();
    fill(this.losses);
    this.showChanges();
    changed(true);
  }

  held() {
    return this.widgets.map((widget) => widget.read());
  }

  // As plain data.
  plain() {
    return inputsFrom(this.form.fields, this.held(), this.screen.roster.input);
  }

  // With the members of the roster under their names.
  named() {
    return inputsFrom(this.form.fields, this.held(), this.screen.roster.namedInput);
  }

  digestNow() {
    return JSON.stringify(this.plain());
  }

  isRefused() {
    const { engine } = this.screen;
    try {
      engine[this.form.export](this.plain());
      return false;
    } catch (error) {
      if (error instanceof engine.Refused) return true;
      throw error;
    }
  }

  // Marks the input that a refusal is about.
  /** @param {string} name */
  blame(name) {
    this.form.fields.forEach((field, at) => {
      const { element } = this.widgets[at];
      element.classList.toggle("blamed", field.name === name);
      if (field.name === name) element.closest("details")?.setAttribute("open", "");
    });
  }
}

/** @type {(note: Note) => HTMLElement} */
function noteView(note) {
  const phrases = note.map(([text, ...styles]) =>
    styles.reduceRight(
      (inner, [kind, href]) => (kind === "link" ? el("a", { href }, inner) : el(kind, {}, inner)),
      /** @type {HTMLElement | string} */ (text),
    ),
  );
  return el("p", { class: "basis", dir: "auto" }, ...phrases);
}
