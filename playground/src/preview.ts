// The dialog that shows what an import would add, with a control for each option of the importer.

import { button, type Child, coloured, el, fill, words } from "./dom.ts";
import { showDialog } from "./notices.ts";
import type { Brought, ImportOptions } from "./protocol.ts";

export interface Choices extends ImportOptions {
  encoding?: string;
}

/** An error stands in the preview's place, since an option may mend it. */
export type Reading = Brought | Error;

const FORMATS = {
  csv: "Spreadsheet cells",
  markdown: "Markdown",
  homebrewery: "Homebrewery",
  html: "Web page",
  text: "Text of a PDF",
  foundry: "Foundry table",
};
const KINDS = ["random", "table", "choice", "ladder", "bands", "record", "handout"];
const ENCODINGS = {
  "windows-1252": "Western",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  macintosh: "Old Mac",
  shift_jis: "Japanese",
  "utf-16le": "Unicode Text",
};
const PAUSE_MILLISECONDS = 300;

const asOptions = (values: string[]) => values.map((value) => el("option", { value }, value));

function menu(label: string, offers: Record<string, string> | string[], unset = "Automatic") {
  const options = Array.isArray(offers)
    ? asOptions(offers)
    : Object.entries(offers).map(([value, text]) => el("option", { value }, text));
  return el("select", { ariaLabel: label }, el("option", { value: "" }, unset), ...options);
}

const field = (label: string, placeholder: string) =>
  el("input", { ariaLabel: label, placeholder, spellcheck: false, autocapitalize: "off" });

export const REFUSAL = "This cannot be brought in";

export const reasonsOf = ({ message }: Error) =>
  message.split("\n").map((line) => el("p", {}, words(line)));

function drawn(reading: Reading, fate: string): Child[] {
  if (reading instanceof Error) {
    return [el("div", { role: "alert" }, el("h3", {}, REFUSAL), ...reasonsOf(reading))];
  }
  const notes = reading.notes.map((note) => el("li", {}, words(note)));
  return [
    el("p", {}, reading.isRuleset && "A chapter's prose is left out. ", fate),
    el("pre", { tabIndex: 0 }, coloured(reading.text, reading.colours)),
    notes.length > 0 && el("h3", {}, "Worth a look"),
    notes.length > 0 && el("ul", { className: "notes" }, ...notes),
  ];
}

/** Gives the rules that the designer has seen and taken, if any. Only a file has an encoding. */
export function preview(
  first: Reading,
  read: (choices: Choices) => Promise<Reading>,
  isFile: boolean,
): Promise<Brought | null> {
  const controls = {
    kind: menu("Becomes", KINDS),
    name: field("Name", "Automatic"),
    members: menu("Names from", []),
    format: menu("From", FORMATS),
    decimal: menu("Decimal mark", ["point", "comma"]),
    ...(isFile && { encoding: menu("Encoding", ENCODINGS, "UTF-8") }),
    measures: field("Measure", "coin: sp, gp = 10 sp; length: …"),
  };
  const labels = Object.values(controls).map((each) => el("label", {}, each.ariaLabel, each));
  const [form, result] = [el("div", { className: "fields" }, ...labels), el("div")];
  const fate = isFile
    ? ""
    : "It takes the place of what you pasted, which stays under Earlier versions.";
  let [shown, turn] = [first, 0];

  return new Promise((answer) => {
    const take = () => {
      answer(shown as Brought);
      dialog.close();
    };
    const add = button("Add to my rules", take, "primary");
    const show = (reading: Reading) => {
      shown = reading;
      fill(result, ...drawn(reading, fate));
      result.ariaBusy = "false";
      add.disabled = reading instanceof Error;
      if (reading instanceof Error) return;
      add.textContent = reading.isRuleset ? "Add as a new file" : "Add to my rules";
      const { members } = controls;
      if (!members.value) fill(members, members.options[0], ...asOptions(reading.headers));
    };
    form.oninput = async ({ target }) => {
      const mine = ++turn;
      add.disabled = true;
      result.ariaBusy = "true";
      const pause = target instanceof HTMLInputElement ? PAUSE_MILLISECONDS : 0;
      await new Promise((resume) => setTimeout(resume, pause));
      if (mine !== turn) return;
      const given = Object.entries(controls).map(([option, { value }]) => [option, value.trim()]);
      const measures = controls.measures.value.split(";").filter((line) => line.trim());
      const choices = Object.fromEntries(given.filter(([, value]) => value));
      const reading = await read({ ...choices, measures });
      if (mine === turn) show(reading);
    };
    show(first);
    const dialog = showDialog("Import", [form, result], add);
    dialog.classList.add("import");
    dialog.addEventListener("close", () => answer(null));
    add.focus();
  });
}
