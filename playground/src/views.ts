// The tabs beside the editor, and what each shows of the last build.

import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { Ask } from "./ask.ts";
import { Balance, type Keep } from "./balance.ts";
import type { Compiler } from "./compiler.ts";
import { DiceBox } from "./dice.ts";
import { linked, Manual } from "./documents.ts";
import { button, byId, coloured, counted, el, fill, words } from "./dom.ts";
import { described } from "./problems.ts";
import type { Build, Example, Files, ManualPage, Place } from "./protocol.ts";
import { Sheet } from "./sheet.ts";

/** An engine has a tab if the build writes it. */
const ENGINES = [
  { tab: "python", suffix: ".py", language: python },
  { tab: "javascript", suffix: ".mjs", language: javascript },
];

export class Views {
  readonly sheet = new Sheet(byId("sheet"));
  readonly manual: Manual;
  readonly dice: DiceBox;
  private readonly ask: Ask;
  private readonly balance: Balance;
  private readonly tabs = [...byId("views").querySelectorAll<HTMLElement>("[role=tab]")];
  /** For each tab that is behind the last build, what brings it up to date. */
  private readonly due = new Map<string, () => void>();
  private readonly engines = new Map<string, EditorView>();
  private current = "sheet";

  constructor(
    runner: Compiler,
    manual: ManualPage[],
    private readonly goTo: (place: Place) => void,
    keep: Keep,
  ) {
    this.ask = new Ask(byId("odds"), runner, () => {
      this.balance.pin();
      this.turnTo("balance");
      byId("balance-tab").focus();
    });
    this.balance = new Balance(byId("balance"), runner, () => this.ask.pin, keep);
    this.dice = new DiceBox(byId("dice"), runner);
    this.manual = new Manual(byId("manual"), manual);
    for (const tab of this.tabs) {
      tab.onclick = () => this.turnTo(tab.id.replace("-tab", ""));
      tab.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const shown = this.tabs.filter((each) => !each.hidden);
        const next = step && shown.at((shown.indexOf(tab) + step) % shown.length);
        if (!next) return;
        next.focus();
        next.click();
      };
    }
    this.turnTo("sheet");
  }

  turnTo(name: string): void {
    this.current = name;
    for (const tab of this.tabs) {
      const isCurrent = tab.id === `${name}-tab`;
      tab.ariaSelected = `${isCurrent}`;
      tab.tabIndex = isCurrent ? 0 : -1;
      byId(tab.id.replace("-tab", "")).hidden = !isCurrent;
    }
    byId("see").dataset.view = name;
    this.catchUp();
    this.ask.wake();
    this.balance.wake();
    this.dice.wake();
  }

  /** Failed examples leave the outputs of the last good build in place. */
  show(build: Build, game: Files): void {
    const failed = build.examples.filter((example) => !example.passed).length;
    fill(byId("failed"), failed > 0 && `${failed} failing`);
    this.due.set("examples", () => this.listExamples(build.examples, failed));
    this.ask.update(build.forms, game);
    this.balance.update(build.forms, game);
    if (!build.failures.length) {
      this.sheet.show(build.outputs[`${build.name}.html`] ?? "");
      this.due.set("reference", () => fill(byId("reference"), linked(build.reference)));
      for (const engine of ENGINES) {
        const code = build.outputs[build.name + engine.suffix];
        byId(`${engine.tab}-tab`).hidden = code === undefined;
        this.due.set(engine.tab, () => this.showEngine(engine, code ?? ""));
      }
    }
    this.catchUp();
  }

  /** Within a game, what was picked for the odds stays, so that house rules can be compared. */
  clear(isOtherGame: boolean): void {
    this.sheet.clear();
    this.ask.clear(isOtherGame);
    this.balance.clear(isOtherGame);
    this.due.clear();
    for (const id of ["failed", "examples", "reference"]) fill(byId(id));
    for (const engine of ENGINES) this.due.set(engine.tab, () => this.showEngine(engine, ""));
    this.catchUp();
  }

  private catchUp(): void {
    this.due.get(this.current)?.();
    this.due.delete(this.current);
  }

  private showEngine({ tab, language }: (typeof ENGINES)[number], insert: string): void {
    const extensions = [
      lineNumbers(),
      language(),
      syntaxHighlighting(classHighlighter),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({
        "aria-label": "The engine",
        inputmode: "none",
        tabindex: "0",
      }),
    ];
    const view = this.engines.get(tab) ?? new EditorView({ parent: byId(tab), extensions });
    this.engines.set(tab, view);
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  }

  private listExamples(examples: Example[], failed: number): void {
    const card = (example: Example) => {
      const verdict = example.passed ? "passes" : "fails";
      return el(
        "details",
        { className: `example ${verdict}`, open: !example.passed || examples.length < 6 },
        el("summary", {}, el("span", {}, example.title), el("b", {}, verdict)),
        el("pre", {}, coloured(example.text, example.colours)),
        ...example.failures.map(described),
        button(`Go to line ${example.line}`, () => this.goTo(example), "link"),
      );
    };
    const verdict = examples.length
      ? `${counted(examples.length, "example")}: ${failed ? `${failed} failing` : "all is well"}.`
      : "There is no `example` yet. One states what a rule should give, and warns you when a change breaks that.";
    const failedFirst = examples.toSorted((one, other) => +one.passed - +other.passed);
    fill(byId("examples"), el("p", {}, words(verdict)), ...failedFirst.map(card));
  }
}
