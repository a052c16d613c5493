// The controls that the Odds and Balance tabs share.

import { Outdated, Stopped } from "./compiler.ts";
import { button, type Child, el, words } from "./dom.ts";
import type { Form } from "./protocol.ts";

type Setter = (value: string) => void;

export function picker(options: [value: string, label: string][], value: string, pick: Setter) {
  const select = el("select", {}, ...options.map(([v, text]) => el("option", { value: v }, text)));
  select.value = value;
  select.onchange = () => pick(select.value);
  return select;
}

export function textBox(value: string, pick: Setter): HTMLInputElement {
  const input = el("input", { value, spellcheck: false, autocapitalize: "off" });
  input.oninput = () => pick(input.value);
  return input;
}

export function labelled(label: string, control: HTMLElement, hint = ""): HTMLElement {
  control.ariaLabel = label;
  return el("label", {}, el("span", {}, label), control, hint && el("small", {}, hint));
}

/** The list fills in the formula, which is also there to be changed. */
export function measuring(
  form: Form,
  asked: { show: string },
  chosen: () => void,
  typed: () => void,
): HTMLElement[] {
  const measures = form.measures.map(({ show, label }): [string, string] => [show, label]);
  const listed = () => (measures.some(([show]) => show === asked.show) ? asked.show : "");
  const list = picker([...measures, ["", "my own formula"]], listed(), (show) => {
    if (!show) return formula.focus();
    asked.show = formula.value = show;
    chosen();
  });
  const formula = textBox(asked.show, (show) => {
    asked.show = show;
    list.value = listed();
    typed();
  });
  return [labelled("Show", list), labelled("Formula", formula)];
}

export const titleOf = (form: Form, show: string) =>
  form.measures.find((measure) => measure.show === show)?.label ?? show;

export const underWay = () => el("p", { className: "faint" }, "Still being worked out…");

/** Why there is no answer. */
export function excuse(error: Error, again: () => void): Child[] {
  if (error instanceof Outdated) return [];
  return [
    el("p", { className: "complaint" }, words(error.message)),
    error instanceof Stopped && button("Try again", again),
  ];
}
