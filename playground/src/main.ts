// Starts the page, and ties its buttons and keys to what they do.

import { offerImport, takeFiles } from "./bring.ts";
import { button, byId, el, fill } from "./dom.ts";
import { addHouseRules, addPart, deleteFile, renameFile, showFiles } from "./files.ts";
import { chooseGame } from "./games.ts";
import { DOWNLOADS, printSheet, saveFile, share } from "./keep.ts";
import { forgetLink, hasLink, linkedGame } from "./link.ts";
import { notify } from "./notices.ts";
import type { Content } from "./protocol.ts";
import { Studio } from "./studio.ts";

const content: Content = JSON.parse(byId("content").textContent);
const studio = new Studio(content);
const { shelf } = studio;
const picker = byId<HTMLInputElement>("picker");

studio.onFilesChanged = () => showFiles(shelf);
studio.onPasted = (text, from) => offerImport(studio, text, from);

const clicks: Record<string, () => void> = {
  games: () => chooseGame(shelf, content),
  open: () => picker.click(),
  share: () => share(studio),
  print: () => printSheet(studio),
  undo: () => studio.editor.undo(),
  tidy: () => studio.tidy(),
  rescue: () => saveFile(studio),
  "add-house-rules": () => addHouseRules(shelf),
  "add-part": () => addPart(shelf),
  "rename-file": () => renameFile(shelf),
  "delete-file": () => deleteFile(shelf),
};
for (const [id, act] of Object.entries(clicks)) byId(id).onclick = act;

fill(
  byId("downloads"),
  ...DOWNLOADS.map(([label, hint, save]) =>
    button(el("span", {}, label, el("small", {}, hint)), () => save(studio)),
  ),
);

for (const menu of document.querySelectorAll<HTMLElement>("[popover]")) {
  const opener = document.querySelector(`[popovertarget=${menu.id}]`) as HTMLElement;
  menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
  menu.addEventListener("beforetoggle", () => {
    const { bottom, right } = opener.getBoundingClientRect();
    menu.style.top = `${bottom + 4}px`;
    menu.style.right = `${innerWidth - right}px`;
  });
}

addEventListener("keydown", (event) => {
  const withControl = { s: clicks.rescue, o: clicks.open, p: clicks.print }[event.key];
  const isTidy = event.altKey && event.shiftKey && event.code === "KeyF";
  const act = isTidy
    ? clicks.tidy
    : (event.ctrlKey || event.metaKey) && !event.altKey && withControl;
  if (!act) return;
  event.preventDefault();
  act();
});

// A paste that no field has taken is meant for the rules.
addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain");
  if (!text || document.activeElement?.closest("input, dialog, .cm-editor")) return;
  event.preventDefault();
  studio.editor.pasteAtEnd(text);
});

picker.onchange = () => {
  takeFiles(studio, [...(picker.files ?? [])]);
  picker.value = "";
};

// The class keeps the sheet's frame from catching the drop.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) document.body.classList.remove("dropping");
});
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFiles(studio, [...event.dataTransfer.files]);
});

const divider = byId("divider");
function divideAt(percent: number): void {
  divider.ariaValueNow = `${Math.round(Math.min(Math.max(percent, 15), 85))}`;
  byId("panes").style.setProperty("--share", `${divider.ariaValueNow}%`);
}
divider.onpointerdown = ({ pointerId }) => divider.setPointerCapture(pointerId);
divider.onpointermove = ({ pointerId, x, y }) => {
  if (!divider.hasPointerCapture(pointerId)) return;
  const { top, width, height } = byId("panes").getBoundingClientRect();
  const isStacked = divider.offsetWidth > divider.offsetHeight;
  divideAt(100 * (isStacked ? (y - top) / height : x / width));
};
divider.onkeydown = ({ key }) => {
  const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[key];
  if (step) divideAt(Number(divider.ariaValueNow) + step);
};

function openLink(): boolean {
  if (!hasLink()) return false;
  try {
    shelf.open(linkedGame());
    notify("This is a copy of a shared game. Change it, and it is saved beside your own.");
    return true;
  } catch {
    forgetLink();
    notify("This link is damaged, cut short or too large. Ask for it again, or for the rule file.");
    return false;
  }
}

addEventListener("hashchange", openLink);
if (!openLink()) shelf.resume();
if (matchMedia("(pointer: fine)").matches) studio.editor.focus();
