// The earlier versions of a game: a list, the text of each, and the way back to one.

import type { Desk } from "./desk.ts";
import { button, counted, el, fill } from "./dom.ts";
import { notify, showDialog } from "./notices.ts";
import { type FileCopy, textsOf, type Version } from "./store/plain.ts";

const exactly = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The lines that the file no longer has are marked. */
function compared({ name, text }: FileCopy, now: FileCopy | undefined): HTMLElement {
  const lines = new Set(now?.text.split("\n"));
  const isGone = (line: string) => Boolean(line.trim()) && !lines.has(line);
  const then = text.split("\n");
  const gone = then.filter(isGone).length;
  const changed = gone ? `${counted(gone, "line")} changed or gone since` : "added to since";
  const verdict = !now ? "deleted since" : now.text === text ? "as it is now" : changed;
  const code = el("pre", { tabIndex: 0 });
  for (const line of then) code.append(isGone(line) ? el("mark", {}, line) : line, "\n");
  const summary = el("summary", {}, name, " ", el("small", {}, verdict));
  return el("details", { open: now?.text !== text }, summary, code);
}

export async function showVersions(desk: Desk): Promise<void> {
  const { game, shelf } = desk;
  await shelf.catchUp();
  const versions = await shelf.versionsOf(game.id);
  const title = `Earlier versions of “${game.about.name}”`;
  if (!versions[0]) {
    showDialog(title, [el("p", {}, "There are none yet. They are kept as you write.")]);
    return;
  }
  let chosen: Version = versions[0];
  const options = versions.map(({ time, why }) =>
    el("option", {}, `${exactly(time)}, before ${why}`),
  );
  const picker = el("select", { ariaLabel: "Version", size: 5 }, ...options);
  const text = el("div");
  const look = () => {
    chosen = versions[picker.selectedIndex] ?? chosen;
    const now = ({ id }: FileCopy) => game.live.find((file) => file.id === id);
    fill(text, ...chosen.files.map((file) => compared(file, now(file))));
    for (const code of text.querySelectorAll("pre")) {
      code.scrollTop = (code.querySelector("mark")?.offsetTop ?? 0) - code.clientHeight / 3;
    }
  };
  const copy = () => {
    dialog.close();
    const name = `${game.about.name}, as it was`;
    const bundle = { title: name, files: textsOf(chosen.files), open: desk.file.name };
    desk.begin(bundle, "an earlier version").describe({ isNamed: true });
  };
  const restore = () => {
    dialog.close();
    game.restore(chosen.files);
    desk.open(game, desk.file.binned ? undefined : desk.file.id);
    notify("That version is restored. What you had is kept as a version too.");
  };
  const dialog = showDialog(
    title,
    [picker, text],
    button("Open as a copy", copy),
    button("Restore", restore, "primary"),
  );
  dialog.classList.add("versions");
  picker.selectedIndex = 0;
  picker.onchange = look;
  look();
}
