// Lists the mistakes below the editor, and marks them in it.

import type { Diagnostic } from "@codemirror/lint";
import { button, counted, el, fill, words } from "./dom.ts";
import type { Fix, Place, Problem } from "./protocol.ts";

export interface Fixable extends Problem {
  fixes?: Fix[];
}

export interface Actions {
  goTo(place: Place): void;
  fix(fix: Fix): void;
  explain(code: string): void;
}

export function described(problem: Problem): HTMLElement {
  return el(
    "div",
    { className: "said" },
    el("strong", {}, words(problem.message)),
    problem.label && el("span", {}, " Here: ", words(problem.label), "."),
    el("div", {}, words(problem.hint)),
  );
}

export function marks(problems: Fixable[], open: string, actions: Actions): Diagnostic[] {
  return problems
    .filter((problem) => problem.file === open)
    .map((problem) => ({
      from: problem.from,
      to: problem.to,
      severity: problem.severity,
      message: `${problem.message} ${problem.hint}`,
      renderMessage: () => described(problem),
      actions: problem.fixes?.map((fix) => ({
        name: fix.title.replaceAll("`", ""),
        apply: () => actions.fix(fix),
      })),
    }));
}

export function listProblems(
  list: HTMLElement,
  problems: Fixable[],
  unlisted: number,
  open: string,
  actions: Actions,
): void {
  const link = (place: Place) => {
    const label = place.file === open ? `Line ${place.line}` : `${place.file}, line ${place.line}`;
    return button(label, () => actions.goTo(place), "link");
  };
  const item = (problem: Fixable) => {
    const fixes = (problem.fixes ?? []).map((fix) =>
      button(words(fix.title), () => actions.fix(fix), "primary"),
    );
    const others = problem.also.map((other) =>
      el("span", {}, link(other), other.label && ": ", words(other.label)),
    );
    const more = button("Explain", () => actions.explain(problem.code), "link");
    const tools = el("div", { className: "tools" }, ...fixes, ...others, more);
    const said = el("div", {}, described(problem), tools);
    return el("li", { className: problem.severity }, link(problem), said);
  };
  const rest = unlisted > 0 && el("li", {}, `… and ${counted(unlisted, "more problem")}.`);
  fill(list, ...problems.map(item), rest);
}
