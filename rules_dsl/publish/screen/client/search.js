// Narrows the sheet to the cards that hold every word, and a long table to the rows that do.

import { all } from "./dom.js";

const LONG_TABLE = 12;

/** @type {(text: string | null | undefined) => string} */
function searchable(text) {
  const bare = (text ?? "").normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.toLowerCase().replace(/[−–]/g, "-").replaceAll("’", "'");
}

// A form counts by its labels, and not by what has been rolled on it.
/** @type {(card: HTMLElement) => string} */
function wordsOn(card) {
  const parts = all(":scope > :not(.form), .form label, .form legend", card);
  const heading = card.closest("section")?.querySelector(":scope > h2");
  return searchable([heading, ...parts].map((part) => part?.textContent).join(" "));
}

/** @type {(query: string) => number} the number of cards that are left */
export function narrowTo(query) {
  const words = searchable(query).split(/\s+/).filter(Boolean);
  for (const each of all(".missed, .found")) each.classList.remove("missed", "found");
  document.body.classList.toggle("searching", words.length > 0);
  const cards = all(".card");
  if (!words.length) return cards.length;
  const hasAll = (/** @type {string} */ text) => words.every((word) => text.includes(word));
  const found = cards.filter((card) => hasAll(wordsOn(card)));
  for (const card of cards) card.classList.toggle("missed", !found.includes(card));
  for (const section of all("main > section")) {
    section.classList.toggle("missed", !found.some((card) => section.contains(card)));
  }
  for (const card of found) {
    const rows = all("tbody tr", card);
    const hits = new Set(rows.filter((row) => hasAll(searchable(row.textContent))));
    for (const row of rows) {
      if (hits.has(row)) row.classList.add("found");
      else if (hits.size && rows.length > LONG_TABLE) row.classList.add("missed");
    }
  }
  return found.length;
}
