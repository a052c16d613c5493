// What goes out: files, the zip of a build or an export, the printed sheet, and a link.

import { strToU8, zipSync } from "fflate";
import { Declined, Outdated } from "./compiler.ts";
import { button, download, el, words } from "./dom.ts";
import { linkTo } from "./link.ts";
import { notify, showDialog } from "./notices.ts";
import type { Build, Program } from "./protocol.ts";
import type { Studio } from "./studio.ts";

/** Chat programs cut messages off at about this many characters. */
const LONG_LINK = 2000;

/** The build of the text as it stands, never the dimmed one. */
async function currentBuild(studio: Studio): Promise<Build | null> {
  const awaited = studio.built;
  const build = await awaited;
  if (awaited !== studio.built) return currentBuild(studio);
  if (!build)
    notify("There is no build of these rules yet. Mend any mistake that is listed below them.");
  return build;
}

export function saveFile({ shelf }: Studio): void {
  download(shelf.game.open, shelf.text);
}

function saveZip(name: string, folders: Record<string, Record<string, string>>): void {
  const entries = Object.entries(folders).flatMap(([folder, files]) =>
    Object.entries(files).map(([file, text]) => [`${folder}/${file}`, strToU8(text)]),
  );
  download(`${name}.zip`, zipSync(Object.fromEntries(entries)) as Uint8Array<ArrayBuffer>);
}

const NEXT_STEPS: Record<Program, string> = {
  foundry:
    "Unpack the zip into Foundry's `Data/modules`, restart Foundry, and switch the module on under Manage Modules.",
  obsidian: "Unpack the zip into your vault, and install the community plugin Dice Roller.",
};

async function saveExport(studio: Studio, program: Program): Promise<void> {
  if (!(await currentBuild(studio))) return;
  try {
    const { folder, files, notes } = await studio.runner.ask("export", studio.shelf.game, {
      program,
    });
    const entries = Object.entries(files).map(([name, data]) => [
      `${folder}/${name}`,
      strToU8(atob(data), true),
    ]);
    const zip = zipSync(Object.fromEntries(entries)) as Uint8Array<ArrayBuffer>;
    download(`${folder}-${program}.zip`, zip);
    const listed = el("ul", {}, ...notes.map((note) => el("li", {}, words(note))));
    const remarks = notes.length
      ? [el("p", {}, "Some things work differently there:"), listed]
      : [];
    showDialog("Downloaded", [el("p", {}, words(NEXT_STEPS[program])), ...remarks]);
  } catch (error) {
    if (error instanceof Declined) notify(error.message);
    else if (!(error instanceof Outdated)) throw error;
  }
}

/** The download menu. */
export const DOWNLOADS: [label: string, hint: string, save: (studio: Studio) => void][] = [
  ["This rule file", "To keep, or to open elsewhere", saveFile],
  [
    "The sheet",
    "One web page that works offline",
    async (studio) => {
      const build = await currentBuild(studio);
      if (build) download(`${build.name}.html`, build.outputs[`${build.name}.html`] ?? "");
    },
  ],
  [
    "Everything, as a zip",
    "Rule files, sheets, engines and data",
    async (studio) => {
      const build = await currentBuild(studio);
      if (build)
        saveZip(build.name, { rulesets: studio.shelf.game.files, generated: build.outputs });
    },
  ],
  ["For Foundry VTT", "A module with tables and macros", (studio) => saveExport(studio, "foundry")],
  ["For Obsidian", "Notes whose tables roll", (studio) => saveExport(studio, "obsidian")],
];

export async function printSheet(studio: Studio): Promise<void> {
  if (!(await currentBuild(studio))) return;
  studio.views.turnTo("sheet");
  studio.views.sheet.print();
}

export function share({ shelf }: Studio): void {
  const link = el("input", { value: linkTo(shelf.game), readOnly: true, ariaLabel: "Link" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      dialog.close();
      notify("The link is copied.");
    } catch {
      link.select();
      link.after(el("p", { className: "complaint" }, "Copy it by hand: the browser will not."));
    }
  };
  const remarks = [
    "The link holds this game as it is now. Whoever opens it gets a copy of their own.",
    location.protocol === "file:" &&
      "This playground is a file on your device, so the link works only here. To reach others, use a playground on the web, or send them the rule file.",
    link.value.length > LONG_LINK && "It is a long link, and some chat programs will cut it off.",
  ];
  const body = [...remarks.map((remark) => remark && el("p", {}, remark)), link];
  const dialog = showDialog("Share", body, button("Copy the link", copy, "primary"));
  link.select();
}
