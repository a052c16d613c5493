// A slider for each figure of the game, beside bars for what one step of it does.

import { type Child, counted, el, words } from "./dom.ts";
import type { Levers, Moves, Slider, Step } from "./protocol.ts";

function bar(arrow: string, way: string, step: Step | null | undefined): Child {
  if (!step) return null;
  const length = el("div", { className: step.share < 0 ? "falls" : "rises" });
  length.style.width = `${50 * Math.abs(step.share)}%`;
  return el(
    "div",
    { className: `step ${way}`, title: step.note.replaceAll("`", "") },
    el(
      "span",
      {},
      el("span", { role: "img", ariaLabel: `One step ${way}:` }, arrow),
      ` ${step.value}`,
    ),
    el("div", { className: "track" }, length),
    el("span", {}, step.text),
  );
}

function row({ name, stops, now, down, up }: Slider, moves: Moves, moved: () => void): HTMLElement {
  const input = el("input", {
    type: "range",
    min: "0",
    max: `${stops.length - 1}`,
    ariaLabel: name,
  });
  const value = el("b");
  const item = el(
    "li",
    {},
    el("div", { className: "slider" }, el("code", {}, name), value, input),
    el("div", { className: "steps" }, bar("↓", "down", down), bar("↑", "up", up)),
  );
  const label = () => {
    const stop = stops[input.valueAsNumber] ?? "";
    input.ariaValueText = stop;
    value.textContent = moves[name] ? `${stops[now]} → ${stop}` : stop;
    item.className = moves[name] ? "moved" : "";
  };
  input.value = `${now + (moves[name] ?? 0)}`;
  input.oninput = () => {
    moves[name] = input.valueAsNumber - now;
    if (!moves[name]) delete moves[name];
    label();
    moved();
  };
  label();
  return item;
}

/** A slider writes into `moves`, and then calls `moved`. */
export function sliders(
  { levers, idle, remarks }: Levers,
  moves: Moves,
  moved: () => void,
): Child[] {
  const list = (some: Slider[]) => el("ul", {}, ...some.map((each) => row(each, moves, moved)));
  const more = `${counted(idle.length, "more figure")}, of which one step changes nothing`;
  return [
    list(levers),
    ...remarks.map((remark) => el("p", { className: "faint" }, words(remark))),
    idle.length > 0 && el("details", {}, el("summary", {}, more), list(idle)),
  ];
}
