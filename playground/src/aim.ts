// How a rule with decisions is played: the controls for that, and the aim that they come to.

import { type Child, el, listed } from "./dom.ts";
import { labelled, picker } from "./fields.ts";
import type { Aim, Form } from "./protocol.ts";

const SIDES: [side: string, label: string][] = [
  ["for", "for the aim"],
  ["against", "against it"],
  ["usual", "as usual"],
];

/** `way` is an end and a goal, as in `most won`, or blank for usual play. */
export interface Playing {
  way: string;
  sides: Map<string, string>;
}

type Way = Pick<Aim, "end" | "goal">;

const keyOf = ({ end, goal }: Way) => `${end} ${goal}`;

const waysOf = ({ goals }: Form): Way[] =>
  goals.flatMap(({ goal }) => (["most", "least"] as const).map((end) => ({ end, goal })));

function inWords(form: Form, { end, goal }: Way): string {
  const label = form.goals.find((each) => each.goal === goal)?.label ?? goal;
  return `for the ${end === "most" ? "highest" : "lowest"} ${label}`;
}

/** What the controls show, since the rule may have lost a goal or a decision that was picked. */
export function aimOf(form: Form, { way, sides }: Playing): Aim | undefined {
  const found = waysOf(form).find((each) => keyOf(each) === way);
  const names = form.decisions.length > 1 ? form.decisions.map(({ name }) => name) : [];
  const on = (side: string) => names.filter((name) => sides.get(name) === side);
  return found && { ...found, against: on("against"), usual: on("usual") };
}

/** For an answer that does not open with the report on best play. */
export function aimNote(form: Form, aim: Aim | undefined): Child {
  if (!aim) return null;
  const labelOf = (name: string) => form.decisions.find((each) => each.name === name)?.label;
  const side = (words: string, names: string[]) =>
    names.length > 0 && ` ${words}: ${listed(names.map((name) => labelOf(name) ?? name))}.`;
  return el(
    "p",
    {},
    `Best play, ${inWords(form, aim)}.`,
    side("Against it", aim.against),
    side("As usual", aim.usual),
  );
}

/** They write into `playing`, and then call `changed`. */
export function aimControls(form: Form, playing: Playing, changed: () => void): Child {
  if (!form.goals.length) return null;
  const sides = (form.decisions.length > 1 ? form.decisions : []).map(({ name, label }) => {
    const side = picker(SIDES, playing.sides.get(name) ?? "for", (picked) => {
      playing.sides.set(name, picked);
      changed();
    });
    return labelled(`Decide ${label}`, side);
  });
  const aim = aimOf(form, playing);
  const ways = waysOf(form).map((way): [string, string] => [keyOf(way), inWords(form, way)]);
  const play = picker([["", "as usual"], ...ways], aim ? keyOf(aim) : "", (way) => {
    playing.way = way;
    for (const side of sides) side.hidden = !way;
    changed();
  });
  for (const side of sides) side.hidden = !aim;
  return el("div", { className: "fields question playing" }, labelled("Play", play), ...sides);
}
