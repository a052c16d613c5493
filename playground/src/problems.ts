// Lists the mistakes below the editor, and marks them in it.

import type { Diagnostic } from "@codemirror/lint";
import { button, counted, el, fill, words } from "./dom.ts";
import type { Check, Fix, Migration, Place, Problem } from "./protocol.ts";

export interface Fixable extends Problem {
  fixes?: Fix[];
}

export interface Actions {
  goTo(place: Place): void;
  fix(fix: Fix): void;
  migrate(): void;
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
  { problems, unlisted, canMigrate }: Check,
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
  const older = el(
    "li",
    { className: "warning" },
    el(
      "span",
      { className: "said" },
      "Did these rules work before? One step keeps what they meant.",
    ),
    button("Keep the earlier meaning", () => actions.migrate(), "primary"),
  );
  fill(list, canMigrate && older, ...problems.map(item), rest);
}

export function describedChanges({ changes }: Migration): HTMLElement[] {
  return changes.map(({ file, line, before, after, otherReading }) =>
    el(
      "div",
      { className: "said change" },
      el("strong", {}, `${file}, line ${line}`),
      ...before.map((text) => el("del", {}, text)),
      ...after.map((text) => el("ins", {}, text)),
      el("div", {}, "If that is not what you meant: ", words(otherReading)),
    ),
  );
}
