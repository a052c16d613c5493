// Draws odds: bars for one output, and lines for a sweep.

import { type Child, el, fill } from "./dom.ts";
import type { Bars, Sweep } from "./protocol.ts";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [560, 290, 48, 36, 12, 46];
const LETTER_WIDTH = 7.5;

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

function shape(tag: string, attributes: Record<string, string | number>, ...children: Child[]) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  return fill(made, ...children);
}

/** About five round figures that span the values and zero. */
function ticks(values: number[]): number[] {
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values);
  const rough = (high - low || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, at) => Number(((first + at) * step).toPrecision(10)));
}

function picture({ title, over, along, isChance, lines }: Sweep): Element {
  const values = lines.flatMap((line) => line.points.map((point) => point?.value ?? 0));
  const levels = isChance ? [0, 25, 50, 75, 100] : ticks(values);
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const gap = (WIDTH - LEFT - RIGHT) / Math.max(along.length - 1, 1);
  const x = (at: number) => LEFT + at * gap;
  const y = (value: number) => TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const every = Math.ceil((Math.max(...along.map((text) => text.length + 1)) * LETTER_WIDTH) / gap);

  const grid = levels.flatMap((level) => [
    shape("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
    shape("text", { x: LEFT - 8, y: y(level) + 4, class: "end" }, `${level}${isChance ? "%" : ""}`),
  ]);
  const labels = along.map(
    (text, at) => at % every === 0 && shape("text", { x: x(at), y: HEIGHT - 28 }, text),
  );
  const drawn = lines.map(({ label, points }, number) => {
    const path = points.map((point, at) =>
      point ? `${points[at - 1] ? "L" : "M"}${x(at)} ${y(point.value)}` : "",
    );
    const dots = points.map((point, at) => {
      if (!point) return null;
      const tip = shape("title", {}, `${label} at ${along[at]}: ${point.text}`);
      return shape("circle", { cx: x(at), cy: y(point.value), r: Math.min(4, gap / 3) }, tip);
    });
    return shape("g", { class: `line${number}` }, shape("path", { d: path.join("") }), ...dots);
  });
  const name = shape("text", { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 6 }, over);
  const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title };
  return shape("svg", frame, ...grid, ...labels, name, ...drawn);
}

export function graph(sweep: Sweep): HTMLElement {
  const { title, over, along, lines, note } = sweep;
  const keys = lines.map(({ label }, at) => el("li", { className: `line${at}` }, label));
  const rows = along.map((text, at) => {
    const cells = lines.map(({ points }) => el("td", {}, points[at]?.text ?? "–"));
    return el("tr", {}, el("th", { scope: "row" }, text), ...cells);
  });
  const head = headRow(over, ...lines.map((line) => line.label));
  return el(
    "section",
    { className: "graph" },
    el("h2", {}, title),
    picture(sweep),
    keys.length > 1 && el("ul", {}, ...keys),
    note && el("p", { className: "faint" }, note),
    el("table", {}, head, el("tbody", {}, ...rows)),
  );
}
