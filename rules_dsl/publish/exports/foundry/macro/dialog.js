// Asks for a rule's inputs, with the controls of the GM's screen in a dialog of Foundry's.

import { widgetFor } from "../../../screen/client/controls.js";
import { el, fill } from "../../../screen/client/dom.js";
import { holdsSame } from "../../../screen/client/held.js";
import { outcomeView } from "../../../screen/client/results.js";

/** @import { Form, Held } from "../../../screen/client/game.js" */

// What the controls hold, or null if the dialog is closed. `refusal` is that of the last try.
/** @type {(form: Form, held: Held[], refusal: string) => Promise<Held[] | null>} */
export async function askFor(form, held, refusal) {
  const { fields } = form;
  const widgets = fields.map(({ label, control }, at) => widgetFor(label, control, held[at], true));
  /** @type {(haveDefaults: boolean) => HTMLElement} */
  const group = (haveDefaults) => {
    const chosen = widgets.filter((_, at) => fields[at].hasDefault === haveDefaults);
    return el("div", { class: "fields" }, ...chosen.map((widget) => widget.element));
  };
  // The fold opens if a default in it was changed, so that no change goes unnoticed.
  const open =
    fields.every((field) => field.hasDefault) ||
    fields.some(({ hasDefault, start }, at) => hasDefault && !holdsSame(held[at], start));
  const more = el("details", { open }, el("summary", {}, "More"), group(true));
  const content = [
    refusal && outcomeView({ refusal, leads: [] }),
    group(false),
    fields.some((field) => field.hasDefault) && more,
  ];
  const answer = await foundry.applications.api.DialogV2.wait({
    window: { title: form.title },
    position: { width: 440 },
    // Foundry keeps only the HTML of its content, so the live controls go in afterwards.
    content: '<div class="rules-dsl form"></div>',
    render: (_event, dialog) => {
      const place = dialog.element.querySelector(".rules-dsl");
      if (place) fill(place, ...content);
    },
    buttons: [{ action: "play", label: form.rolls.length ? "Roll" : "Work it out", default: true }],
    rejectClose: false,
  });
  return answer === "play" ? widgets.map((widget) => widget.read()) : null;
}
