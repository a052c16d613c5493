// Shows odds: bars for each output, and the compiler's graph for a sweep.

import { type Child, el, words } from "./dom.ts";
import type { Bars, Figure, Form, Odds, Sweep } from "./protocol.ts";

export const headRow = (...labels: string[]) =>
  el("thead", {}, el("tr", {}, ...labels.map((label) => el(label ? "th" : "td", {}, label))));

export function figures(listed: Figure[]): HTMLElement {
  const pair = ({ label, text }: Figure) => el("div", {}, el("dt", {}, label), el("dd", {}, text));
  return el("dl", { className: "figures" }, ...listed.map(pair));
}

/** Those with odds in the rule's order, and then the `later` ones, of which `ofLater` tells. */
export function allBars(
  form: Form,
  answers: Odds[],
  later: string[],
  ofLater: () => Child[],
): Child[] {
  const found = answers.flatMap(({ outputs }) => outputs);
  const fixed = answers.flatMap((odds) => odds.fixed);
  const refused = answers.find((odds) => odds.refused)?.refused;
  const heading = (names: string[]) => {
    const labels = form.outputs
      .filter(({ name }) => names.includes(name))
      .map(({ label }) => label);
    return el("h2", {}, labels.join(", "));
  };
  return [
    refused && el("p", { className: "complaint" }, refused),
    ...form.outputs.flatMap(({ name }) => found.filter((each) => each.name === name).map(bars)),
    ...(fixed.length ? [el("h2", {}, "Whatever the dice show"), figures(fixed)] : []),
    ...answers
      .flatMap(({ leftOut }) => leftOut)
      .flatMap(({ label, text }) => [
        el("h2", {}, label),
        el("p", { className: "complaint" }, words(text)),
      ]),
    ...(later.length ? [heading(later), ...ofLater()] : []),
  ];
}

function bars({ label, summary, kind, rows }: Bars): HTMLElement {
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
    kind && el("p", { className: "faint" }, kind),
    el("table", {}, head, el("tbody", {}, ...lines)),
  );
}

/** The cells that differ from those `before` are marked. */
export function graph(
  title: string,
  { svg, headers, rows, note }: Sweep,
  before?: Sweep,
): HTMLElement {
  const lines = rows.map(([label, ...texts], row) => {
    const cells = texts.map((text, column) => {
      const was = before?.rows[row]?.[column + 1] ?? text;
      return el("td", was === text ? {} : { className: "changed", title: `Was ${was}` }, text);
    });
    return el("tr", {}, el("th", { scope: "row" }, label), ...cells);
  });
  // As an image, the picture can run nothing.
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return el(
    "section",
    { className: "graph" },
    el("h2", {}, title),
    svg && el("img", { src, alt: "A graph of the figures below" }),
    el("table", {}, headRow(...headers), el("tbody", {}, ...lines)),
    note && el("p", { className: "faint" }, words(note)),
  );
}
