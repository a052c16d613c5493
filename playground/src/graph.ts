// Shows odds: bars for one output, and the compiler's graph for a sweep.

import { el } from "./dom.ts";
import type { Bars, Sweep } from "./protocol.ts";

const headRow = (...labels: string[]) =>
  el("thead", {}, el("tr", {}, ...labels.map((label) => el(label ? "th" : "td", {}, label))));

export function bars({ label, summary, rows }: Bars): HTMLElement {
  const tallest = Math.max(...rows.map((row) => row.chance));
  const isOrdered = rows.some((row) => row.atLeast);
  const lines = rows.map((row) => {
    const bar = el("div");
    bar.style.width = `${(100 * row.chance) / (rows.length > 2 ? tallest : 1)}%`;
    return el(
      "tr",
      { title: row.exact && `Exactly ${row.exact}` },
      el("th", { scope: "row" }, row.label),
      el("td", { className: "length" }, bar),
      el("td", {}, row.text),
      isOrdered && el("td", { className: "faint" }, row.atLeast),
    );
  });
  const head = headRow("", "", "Chance", ...(isOrdered ? ["At least"] : []));
  return el(
    "section",
    { className: "bars" },
    el("h2", {}, label, " ", el("small", {}, summary)),
    el("table", {}, head, el("tbody", {}, ...lines)),
  );
}

export function graph(title: string, { svg, headers, rows, note }: Sweep): HTMLElement {
  const lines = rows.map(([label, ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, label), ...cells.map((cell) => el("td", {}, cell))),
  );
  // As an image, the picture can run nothing.
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return el(
    "section",
    { className: "graph" },
    el("h2", {}, title),
    svg && el("img", { src, alt: "A graph of the figures below" }),
    el("table", {}, headRow(...headers), el("tbody", {}, ...lines)),
    note && el("p", { className: "faint" }, note),
  );
}
