// Shows best play: what it gains, and a table of the best options for each decision.

import type { Compiler } from "./compiler.ts";
import { button, type Child, counted, el, fill } from "./dom.ts";
import { excuse, underWay } from "./fields.ts";
import { headRow } from "./graph.ts";
import type { Aimed, BestPlay, Files, Form, Strategy } from "./protocol.ts";

const FIRST_ROWS = 20;

export function gains({ lines: [figures, ...others] }: BestPlay): HTMLElement {
  const notes = others.map((line) => el("p", {}, line));
  return el("section", { className: "gains" }, el("p", {}, el("b", {}, figures)), ...notes);
}

function table(title: string, { headers, rows, count }: Strategy): Child[] {
  if (!count) return [el("p", {}, "No play comes to this decision.")];
  const [body, note] = [el("tbody"), el("p", { className: "faint" })];
  // It may be wider than a phone, and the keyboard must be able to scroll it.
  const frame = el(
    "div",
    { className: "sideways", role: "region", ariaLabel: title, tabIndex: 0 },
    el("table", {}, headRow(...headers), body),
  );
  const show = (most: number) => {
    const shown = rows.slice(0, most);
    const line = (row: string[]) => el("tr", {}, ...row.map((text) => el("td", {}, text)));
    fill(body, ...shown.map(line));
    const part = shown.length < count ? `The first ${shown.length.toLocaleString("en")} of ` : "";
    fill(note, count > FIRST_ROWS && `${part}${counted(count, "row")}.`);
  };
  const more = button(`Show ${rows.length < count ? "more" : "all"}`, () => {
    show(rows.length);
    frame.focus({ preventScroll: true });
    more.remove();
  });
  show(FIRST_ROWS);
  return [frame, note, rows.length > FIRST_ROWS && more];
}

/** Those of a large game wait to be asked for, since each would hold up all other work. */
export function strategies(
  runner: Compiler,
  game: Files,
  form: Form,
  call: Aimed,
  { isSmall }: BestPlay,
  isWanted: () => boolean,
): HTMLElement[] {
  // One at a time, since a request takes the place of a waiting one of its kind.
  let queue = Promise.resolve();
  const section = ({ name: decision, label }: Form["decisions"][number]) => {
    const [title, holder] = [`Strategy for ${label}`, el("div", { tabIndex: -1 })];
    const ask = async () => {
      if (!isWanted()) return;
      const shown = await runner.ask("strategy", game, { ...call, decision }).then(
        (strategy) => table(title, strategy),
        (error) => excuse(error, work),
      );
      fill(holder, ...shown);
    };
    const work = () => {
      if (holder.contains(document.activeElement)) holder.focus();
      fill(holder, underWay());
      queue = queue.then(ask);
    };
    if (isSmall) work();
    else fill(holder, button(`Work out the table for ${label}`, work));
    return el("section", { className: "strategy" }, el("h2", {}, title), holder);
  };
  return form.decisions.filter(({ name }) => !call.aim.usual.includes(name)).map(section);
}
