// An engine names an input as the rule file does. A GM knows it by its label.

/** @import { Column } from "./game.js" */

const ABOUT_AN_INPUT = /^[\p{L}\p{M}\p{N}_.]+(?= must be | is missing)/u;

// The refusal with labels for names, and the name of the field that it is about, if any.
/** @type {(message: string, fields: Column[]) => { refusal: string, blamed: string }} */
export function inFormWords(message, fields) {
  const [path = ""] = ABOUT_AN_INPUT.exec(message) ?? [];
  let columns = fields;
  const labels = path.split(".").map((name) => {
    let { label, control } = columns.find((column) => column.name === name) ?? {};
    if (control?.kind === "list") control = control.item;
    columns = control?.kind === "record" ? control.columns : [];
    return label ?? name.replaceAll("_", " ");
  });
  return { refusal: labels.join(": ") + message.slice(path.length), blamed: path.split(".")[0] };
}
