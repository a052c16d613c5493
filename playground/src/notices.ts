// The two ways in which the page speaks up: a passing notice, and a dialog.

import { button, byId, type Child, el, fill, words } from "./dom.ts";

const SECONDS_SHOWN = 8;
let timer: ReturnType<typeof setTimeout>;

/** One that offers an action stays until it is answered. */
export function notify(message: string, action?: [label: string, act: () => void]): void {
  const act = () => {
    dismiss();
    action?.[1]();
  };
  const close = Object.assign(button("×", dismiss, "quiet"), { ariaLabel: "Dismiss" });
  fill(byId("notice"), words(message), action && button(action[0], act, "primary"), close);
  clearTimeout(timer);
  if (!action) timer = setTimeout(dismiss, SECONDS_SHOWN * 1000);
}

export const dismiss = () => void fill(byId("notice"));

export function showDialog(title: string, body: Child[], ...actions: Child[]): HTMLDialogElement {
  const dialog = el("dialog", { ariaLabel: title, onclose: () => dialog.remove() });
  const close = button(actions.length ? "Cancel" : "Close", () => dialog.close());
  fill(
    dialog,
    el("h2", {}, title),
    el("div", { className: "body" }, ...body),
    el("div", { className: "actions" }, close, ...actions),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks for one line of text, until `objection` has nothing against it. */
export function askFor(
  title: string,
  value: string,
  objection: (text: string) => string,
  accept: (text: string) => void,
): void {
  const input = el("input", { value, spellcheck: false, autocapitalize: "off" });
  const complaint = el("p", { className: "complaint", role: "alert" });
  const submit = () => {
    const fault = objection(input.value);
    fill(complaint, words(fault));
    if (fault) return;
    dialog.close();
    accept(input.value);
  };
  const form = el("form", {}, el("label", {}, "Name", input), complaint);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const dialog = showDialog(title, [form], button("OK", submit, "primary"));
  input.select();
}
