// Tells whether the work is saved and how the browser might yet lose it, and offers the backup.

import type { Desk } from "./desk.ts";
import { button, byId, download, el, fill, redraw } from "./dom.ts";
import { notify } from "./notices.ts";
import { backupOf } from "./store/backup.ts";
import { attempt } from "./store/plain.ts";
import type { Shelf } from "./store/shelf.ts";

const REMINDED = "rules-dsl/reminded";
const BETWEEN_REMINDERS = 7 * 24 * 3_600_000;
const SAVING = {
  untouched: "",
  saving: "Saving…",
  saved: "Saved in this browser",
  refused: "Not saved",
};

let hasAsked = false;
let isLasting = false;

/** The ways to lose games that nobody would expect. Every browser on an iPhone is Safari within. */
const surprises = () =>
  [
    navigator.vendor.startsWith("Apple") &&
      !matchMedia("(display-mode: standalone)").matches &&
      "Safari deletes your games after seven days without a visit to this page.",
    location.protocol === "file:" &&
      "If you move or rename this page's file, the browser may not find your games again.",
  ].filter((risk) => risk !== false);

export const risks = () => [
  `Your games are only in this browser. They go if you clear its data${isLasting ? "" : ", and may if it runs short of room"}.`,
  ...surprises(),
];

function hush(): void {
  attempt(() => localStorage.setItem(REMINDED, `${Date.now()}`));
  fill(byId("reminder"));
}

export async function downloadBackup(shelf: Shelf): Promise<void> {
  const day = new Date().toLocaleDateString("sv"); // the year first
  download(`rules-playground-${day}.json`, await backupOf(shelf));
  hush();
  if (!shelf.isWhole)
    notify("The browser will not open its store, so the backup may lack some games.");
}

export function showSaving({ shelf, game }: Desk): void {
  const told = SAVING[shelf.savingOf(game)];
  redraw(byId("saving"), told, () => [told]);
  byId("unread").hidden = shelf.isWhole;
  byId("unsaved").hidden = !shelf.isRefused;
  if (game.isKept && !hasAsked) safeguard(shelf);
}

/** Once there is something to lose, since a browser may put the question to the designer. */
async function safeguard(shelf: Shelf): Promise<void> {
  hasAsked = true;
  const since = Date.now() - Number(attempt(() => localStorage.getItem(REMINDED)) ?? 0);
  if (surprises().length && since > BETWEEN_REMINDERS) {
    fill(
      byId("reminder"),
      el("span", {}, surprises().join(" ")),
      button("Back them up", () => downloadBackup(shelf)),
      button("Later", hush, "quiet"),
    );
  }
  // A page that is not served securely has no `storage`.
  isLasting = (await navigator.storage?.persist().catch(() => false)) ?? false;
}
