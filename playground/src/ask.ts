// The Odds tab: a form for a rule, and its odds, its graph or one roll.

import { aimControls, aimNote, aimOf, type Playing } from "./aim.ts";
import type { Pin } from "./balance.ts";
import { gains, strategies } from "./best.ts";
import { type Compiler, Outdated } from "./compiler.ts";
import { button, type Child, el, fill, words } from "./dom.ts";
import { excuse, labelled, measuring, picker, textBox, titleOf, underWay } from "./fields.ts";
import { allBars, figures, graph } from "./graph.ts";
import type { Aimed, Call, Field, Files, Form, Odds, Roll } from "./protocol.ts";

const AS_IN_THE_PRESET = "unchanged";
const PAUSE = 250;

/** What the designer has picked for one rule. It outlasts a rebuild. */
interface Picked extends Playing {
  inputs: Map<string, string>;
  output: string;
  over: string;
  values: string;
  each: string;
  show: string;
  /** The outputs that the dice changed in the last bars, and so are worth a graph. */
  varied: string[];
}

/** Throws `Outdated` if the question has changed. */
type Draw = (drawn: Child[]) => void;

const nameOf = ({ name }: { name: string }) => name;

function rolled({ outputs, steps }: Roll): HTMLElement {
  const told = steps.map(({ depth, words }) => {
    const step = el("li", {}, words);
    step.style.marginLeft = `${depth}em`;
    return step;
  });
  return el("section", { className: "roll" }, figures(outputs), el("ul", { tabIndex: 0 }, ...told));
}

/** What is worth a graph: a measure of the output shown, the aim, or an output that the dice change. */
function tellingMeasure(form: Form, picked: Picked): string {
  const aimedAt = form.goals.find(({ goal }) => goal === aimOf(form, picked)?.goal);
  if (aimedAt && !picked.output) return aimedAt.show;
  const wanted = picked.output ? [picked.output] : picked.varied;
  const telling = form.measures.find((measure) => wanted.includes(measure.output));
  return (telling ?? form.measures[0])?.show ?? "";
}

const variedBy = ({ over, values, each }: Picked) =>
  over ? [`${over}=${values}`, each].filter(Boolean) : [];

export class Ask {
  private forms: Form[] = [];
  private game: Files | undefined;
  private rule = "";
  private isStale = true;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private latest = 0;
  private readonly picks = new Map<string, Picked>();
  private readonly controls = el("div", { className: "controls" });
  private readonly roll = el("div", { role: "status" });
  private readonly answer = el("div", { className: "answer" });

  constructor(
    private readonly holder: HTMLElement,
    private readonly runner: Compiler,
    private readonly onPin: () => void,
  ) {
    holder.append(this.controls, this.roll, this.answer);
  }

  /** `game` is the text that the forms were built from. */
  update(forms: Form[], game: Files): void {
    const isSame = this.game && JSON.stringify(forms) === JSON.stringify(this.forms);
    if (JSON.stringify(game.files) !== JSON.stringify(this.game?.files))
      this.roll.className = "past";
    this.forms = forms;
    this.game = game;
    this.isStale = true;
    this.latest++;
    this.answer.ariaBusy = "true";
    if (!isSame) this.layOut();
    this.wake();
  }

  clear(withPicks: boolean): void {
    this.game = undefined;
    this.latest++;
    if (withPicks) this.picks.clear();
    for (const part of [this.controls, this.roll, this.answer]) fill(part);
  }

  /** Odds are worked out only while they can be seen. */
  wake(): void {
    if (this.isStale && !this.holder.hidden) this.work();
  }

  /** The question as it stands. */
  get pin(): Pin | undefined {
    const { form } = this;
    if (!form) return undefined;
    const picked = this.picked(form);
    const show = picked.over ? picked.show : tellingMeasure(form, picked);
    return { ...this.call(form), show, over: variedBy(picked) };
  }

  private get form(): Form | undefined {
    const chosen = this.forms.find((form) => form.name === this.rule);
    return chosen ?? this.forms.find((form) => form.rolls) ?? this.forms[0];
  }

  private picked(form: Form): Picked {
    const picked = this.picks.get(form.name) ?? {
      inputs: new Map(),
      output: "",
      over: "",
      values: "",
      each: "",
      show: "",
      varied: [],
      way: "",
      sides: new Map(),
    };
    this.picks.set(form.name, picked);
    if (!form.fields.some((field) => field.name === picked.over)) picked.over = "";
    if (!this.comparable(form, picked).some((field) => field.name === picked.each))
      picked.each = "";
    if (!form.outputs.some((output) => output.name === picked.output)) picked.output = "";
    return picked;
  }

  /** The inputs that can give a graph a line for each of their values. */
  private comparable(form: Form, { over }: Picked): Field[] {
    return form.fields.filter((field) => over && field.name !== over && field.choices.length > 0);
  }

  private valueOf(form: Form, field: Field): string {
    const value = this.picked(form).inputs.get(field.name) ?? field.start;
    return field.choices.length && !field.choices.includes(value) ? field.start : value;
  }

  /** An input that is left at its default is left out. */
  private call(form: Form): Call {
    const given = form.fields.flatMap((field) => {
      const value = this.valueOf(form, field).trim();
      return field.hasDefault && [field.start, ""].includes(value) ? [] : [[field.name, value]];
    });
    const aim = aimOf(form, this.picked(form));
    return { rule: form.name, inputs: Object.fromEntries(given), aim };
  }

  private layOut(focus = ""): void {
    const form = this.form;
    fill(this.roll);
    if (!form) {
      const advice = "There is no `rule` to ask about yet. The recipes under Games have some.";
      fill(this.controls, el("p", { className: "faint" }, words(advice)));
      fill(this.answer);
      return;
    }
    const picked = this.picked(form);
    const rules = picker(
      this.forms.map((each) => [each.name, each.title]),
      form.name,
      (name) => {
        this.rule = name;
        this.rearrange("Rule");
      },
    );
    const fields = (hasDefault: boolean) => {
      const own = form.fields.filter((field) => field.hasDefault === hasDefault);
      return el("div", { className: "fields" }, ...own.map((field) => this.control(form, field)));
    };
    const roll = button(form.rolls ? "Roll once" : "Work it out", () => this.rollOnce(), "primary");
    const pin = button("Pin", this.onPin);
    pin.title = "Take this question to Balance, to see which figures move it";
    const isOpen = Boolean(this.controls.querySelector("details")?.open);
    fill(
      this.controls,
      el(
        "div",
        { className: "lead" },
        labelled("Rule", rules),
        roll,
        form.measures.length > 0 && pin,
      ),
      fields(false),
      form.fields.some((field) => field.hasDefault) &&
        el("details", { open: isOpen }, el("summary", {}, "More inputs"), fields(true)),
      aimControls(form, picked, () => {
        // Even dimmed, the odds of another way to play would be taken for this one's.
        fill(this.answer, underWay());
        this.change();
      }),
      el("div", { className: "fields question" }, ...this.question(form, picked)),
    );
    this.controls.querySelector<HTMLElement>(`[aria-label="${focus}"]`)?.focus();
  }

  private question(form: Form, picked: Picked): Child[] {
    const overs = form.fields.map(({ name, label }): [string, string] => [
      name,
      `graph by ${label}`,
    ]);
    const draw = picker([["", "bars"], ...overs], picked.over, (name) => {
      picked.over = name;
      picked.show ||= tellingMeasure(form, picked);
      picked.values = form.fields.find((field) => field.name === name)?.sweep ?? "";
      this.rearrange("Draw");
    });
    const values = textBox(picked.values, (text) => {
      picked.values = text;
      this.workSoon();
    });
    const over = form.fields.find((field) => field.name === picked.over);
    const others = this.comparable(form, picked).map(({ name, label }): [string, string] => [
      name,
      `each ${label}`,
    ]);
    const compare = picker([["", "nothing"], ...others], picked.each, (name) => {
      picked.each = name;
      this.rearrange("Compare");
    });
    return [
      labelled("Draw", draw),
      over?.choices.length === 0 && labelled("Over", values, "as in 0..10, or 2, 4, 8"),
      others.length > 0 && labelled("Compare", compare),
      ...(over
        ? measuring(
            form,
            picked,
            () => this.work(),
            () => this.workSoon(),
          )
        : [this.choosing(form, picked)]),
    ];
  }

  private choosing(form: Form, picked: Picked): HTMLElement {
    const outputs = form.outputs.map(({ name, label }): [string, string] => [name, label]);
    const show = picker([["", "everything"], ...outputs], picked.output, (name) => {
      picked.output = name;
      this.work();
    });
    return labelled("Show", show);
  }

  private control(form: Form, field: Field): HTMLElement {
    const picked = this.picked(form);
    const value = this.valueOf(form, field);
    const pick = (text: string) => {
      picked.inputs.set(field.name, text);
      this.change();
    };
    const choices = field.choices.map((choice): [string, string] => [
      choice,
      choice || AS_IN_THE_PRESET,
    ]);
    const control = choices.length ? picker(choices, value, pick) : textBox(value, pick);
    if (field.hasDefault && "placeholder" in control)
      control.placeholder = field.start || AS_IN_THE_PRESET;
    control.disabled = [picked.over, picked.each].includes(field.name);
    return labelled(field.label, control, choices.length ? "" : field.takes);
  }

  private rearrange(focus: string): void {
    this.layOut(focus);
    this.work();
  }

  /** The call has changed, so the last roll is not one of it. */
  private change(): void {
    fill(this.roll);
    this.workSoon();
  }

  private workSoon(): void {
    this.latest++;
    this.answer.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.work(), PAUSE);
  }

  private async work(): Promise<void> {
    const { form, game } = this;
    if (!form || !game) return;
    this.isStale = false;
    const number = ++this.latest;
    this.runner.dropIfSlow("odds", "sweep", "bestPlay", "strategy");
    this.answer.ariaBusy = "true";
    const show = (drawn: Child[]) => {
      if (number !== this.latest) throw new Outdated();
      this.answer.ariaBusy = "false";
      fill(this.answer, ...drawn);
    };
    const { aim, ...call } = this.call(form);
    try {
      if (this.picked(form).over) await this.drawGraph(form, game, show);
      else if (aim) await this.drawBest(form, game, { ...call, aim }, show);
      else await this.drawBars(form, game, show);
    } catch (error) {
      if (number === this.latest) show(this.excuse(error as Error));
    }
  }

  private async drawGraph(form: Form, game: Files, draw: Draw): Promise<void> {
    const [{ show }, over] = [this.picked(form), variedBy(this.picked(form))];
    const call = this.call(form);
    const sweep = await this.runner.ask("sweep", game, { ...call, over, show });
    draw([aimNote(form, call.aim), graph(titleOf(form, show), sweep)]);
  }

  /** The figures come first, then the bars, and last the strategies, which may take longest. */
  private async drawBest(form: Form, game: Files, call: Aimed, draw: Draw): Promise<void> {
    const number = this.latest;
    const best = await this.runner.ask("bestPlay", game, call);
    const drawBelow: Draw = (drawn) => draw([gains(best), ...drawn]);
    drawBelow([underWay()]);
    await this.drawBars(form, game, drawBelow).catch((error) => drawBelow(this.excuse(error)));
    const isWanted = () => number === this.latest;
    this.answer.append(...strategies(this.runner, game, form, call, best, isWanted));
  }

  /** The quick outputs are drawn first, and each slow one as it comes. */
  private async drawBars(form: Form, game: Files, draw: Draw): Promise<void> {
    const [picked, call] = [this.picked(form), this.call(form)];
    const ask = (outputs: string[]) => this.runner.ask("odds", game, { ...call, outputs });
    const answers = [await ask(picked.output ? [picked.output] : form.outputs.map(nameOf))];
    const later = [...(answers[0] as Odds).later];
    const drawAll = (ofTheRest: () => Child[]) => {
      picked.varied = answers.flatMap(({ outputs }) => outputs.map(nameOf));
      draw(allBars(form, answers, later.flat(), ofTheRest));
    };
    try {
      for (let group = later[0]; group; group = later[0]) {
        drawAll(() => [underWay()]);
        answers.push(await ask(group));
        later.shift();
      }
      drawAll(() => []);
    } catch (error) {
      drawAll(() => this.excuse(error as Error));
    }
  }

  private async rollOnce(): Promise<void> {
    const { form, game } = this;
    if (!form || !game) return;
    const call = this.call(form);
    this.roll.className = "past";
    const shown = await this.runner.ask("roll", game, call).then(
      (roll) => [rolled(roll)],
      (error) => this.excuse(error),
    );
    const isAsked = this.form && JSON.stringify(this.call(this.form)) === JSON.stringify(call);
    if (!this.game || !isAsked) return;
    this.roll.className = game === this.game ? "" : "past";
    fill(this.roll, ...shown);
  }

  private excuse(error: Error): Child[] {
    return excuse(error, () => this.work());
  }
}
