// What goes out: files, the zip of a build or an export, the printed sheet, and a link.

import { strToU8, zipSync } from "fflate";
import { fromBase64 } from "./base64.ts";
import { Declined } from "./compiler.ts";
import { type Child, download, el, words } from "./dom.ts";
import { settleName } from "./exported.ts";
import { notify, offerLink, showDialog } from "./notices.ts";
import { described } from "./problems.ts";
import type { Build, Files, Program } from "./protocol.ts";
import { downloadBackup } from "./safekeeping.ts";
import { linkTo } from "./sharing.ts";
import { type GameFile, stemOf } from "./store/plain.ts";
import type { Studio } from "./studio.ts";

const NO_BUILD =
  "There is no build of these rules as they stand. Mend any mistake that is listed below them.";

async function currentBuild(studio: Studio): Promise<Build | null> {
  const { game, root } = studio.desk;
  const build = await studio.built();
  if (game !== studio.desk.game || root?.id !== studio.desk.root?.id) {
    notify("You turned to other rules before those were built. Go back, and ask again.");
    return null;
  }
  if (!build) notify(NO_BUILD);
  return build;
}

export function saveFile({ desk: { file } }: Studio): void {
  download(file.name, file.text);
}

const inFolder = (folder: string, files: Files["files"], bytesOf: (text: string) => Uint8Array) =>
  Object.fromEntries(
    Object.entries(files).map(([file, text]) => [`${folder}/${file}`, bytesOf(text)]),
  );

function saveZip(name: string, files: Record<string, Uint8Array>): void {
  download(`${name}.zip`, zipSync(files) as Uint8Array<ArrayBuffer>);
}

function excuse(error: Error): void {
  if (!(error instanceof Declined)) throw error;
  notify(error.message);
}

async function saveEverything({ desk, runner }: Studio): Promise<void> {
  const [game, first = desk.file] = [desk.files, desk.game.live[0]];
  const { outputs, leftOut } = await runner.ask("buildAll", game, {});
  if (!Object.keys(outputs).length) return void notify(NO_BUILD);
  saveZip(stemOf(first.name), {
    ...inFolder("rulesets", game.files, strToU8),
    ...inFolder("generated", outputs, fromBase64),
  });
  if (!leftOut.length) return;
  const reasons = leftOut.flatMap(({ file, problem }) => [
    el("h3", {}, file),
    el("small", {}, `${problem.file}, line ${problem.line}`),
    described(problem),
  ]);
  const told =
    "The zip has all your rule files. These have a mistake, so nothing is built of them:";
  showDialog("Downloaded, but not all built", [el("p", {}, told), ...reasons]);
}

const NEXT_STEPS: Record<Program, string> = {
  foundry:
    "Unpack the zip into Foundry's `Data/modules`, restart Foundry, and switch the module on under Manage Modules.",
  obsidian: "Unpack the zip into your vault, and install the community plugin Dice Roller.",
};

async function saveExport(studio: Studio, program: Program): Promise<void> {
  if (!(await currentBuild(studio))) return;
  const { game, file, root = file } = studio.desk;
  const naming = await settleName(studio, game, root);
  const files = game.toCompile(game.file(root.id) as GameFile);
  const { folder, files: made, notes } = await studio.runner.ask("export", files, { program });
  saveZip(`${folder}-${program}`, inFolder(folder, made, fromBase64));
  const list = el("ul", {}, ...notes.map((note) => el("li", {}, words(note))));
  const remarks: Child[] = notes.length
    ? [el("p", {}, "Some things work differently there:"), list]
    : [];
  const told = [NEXT_STEPS[program], naming].map((text) => text && el("p", {}, words(text)));
  showDialog("Downloaded", [...told, ...remarks]);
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
    "This game's rule files, sheets, engines and data",
    (studio) => saveEverything(studio).catch(excuse),
  ],
  [
    "For Foundry VTT",
    "A module with tables and macros",
    (studio) => saveExport(studio, "foundry").catch(excuse),
  ],
  [
    "For Obsidian",
    "Notes whose tables roll",
    (studio) => saveExport(studio, "obsidian").catch(excuse),
  ],
  [
    "A backup of all games",
    "Open it here or elsewhere to restore them",
    ({ desk }) => downloadBackup(desk.shelf),
  ],
];

export async function printSheet(studio: Studio): Promise<void> {
  if (!(await currentBuild(studio))) return;
  studio.views.turnTo("sheet");
  studio.views.sheet.print();
}

export function share({ desk }: Studio): void {
  offerLink(
    linkTo({ title: desk.game.about.name, ...desk.files }),
    "The link holds this game as it is now. Whoever opens it gets a copy of their own.",
    "the rule file",
  );
}
