// Highlights the rows that a play has used.

import { all, button, el, goTo } from "./dom.js";

/** @import { Place } from "./game.js" */

const MOST_LINKS = 8;

/** @type {(place: Place) => { card: HTMLElement, cells: HTMLElement[] } | null} */
function located({ table, row, column }) {
  const card = document.getElementById(`card-${table}`);
  const tables = [...(card?.querySelectorAll("table") ?? [])];
  if (!card || !tables.length) return null;
  const isTurned = tables[0].classList.contains("turned");
  let cells = isTurned ? tables.flatMap(columnsOf)[row] : [...tables[0].tBodies[0].rows[row].cells];
  if (column) cells = [cells[0], cells[column]].filter(Boolean);
  return { card, cells };
}

// The cells of each column but the first, which holds the headers.
/** @type {(table: HTMLTableElement) => HTMLElement[][]} */
function columnsOf(table) {
  const rows = [...table.tBodies[0].rows];
  const tops = all("thead tr:last-child th:not(.corner)", table);
  return tops.map((top, at) => [top, ...rows.map((row) => row.cells[at + 1])]);
}

// Moves the highlight to these rows, and returns buttons that scroll to them.
/** @type {(places: Place[], from: HTMLElement, onLeave: () => void) => HTMLElement | false} */
export function lightRows(places, from, onLeave) {
  for (const cell of all(".lit")) cell.classList.remove("lit");
  const found = places.flatMap((place) => located(place) ?? []);
  for (const { cells } of found) for (const cell of cells) cell.classList.add("lit");
  const links = found.slice(0, MOST_LINKS).map(({ card, cells }) => {
    const title = card.contains(from) ? "Row" : card.querySelector(".title")?.textContent;
    return button(el("span", {}, `${title}: ${cells[0].textContent}`), {}, () => {
      onLeave();
      goTo(cells[cells.length === 2 ? 1 : 0], "center");
    });
  });
  const attributes = { class: "used", role: "group", "aria-label": "Rows that were used" };
  return links.length > 0 && el("div", attributes, ...links);
}
