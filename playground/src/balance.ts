// The Balance tab: a pinned question, its levers as sliders, and the charts that they move.

import { aimNote } from "./aim.ts";
import type { Compiler } from "./compiler.ts";
import { button, type Child, el, fill, words } from "./dom.ts";
import { excuse, measuring, titleOf } from "./fields.ts";
import { graph } from "./graph.ts";
import type { Answer, Call, Files, Form, Kept, Levers, Moves, Sweep } from "./protocol.ts";
import { sliders } from "./sliders.ts";

const PAUSE = 250;
/** Charts take longer than the answer, and wait until the slider rests. */
const PAUSE_BEFORE_CHARTS = 200;

/** With `over`, it also has a graph. */
export interface Pin extends Call {
  show: string;
  over: string[];
}

/** `drawnFor` is the moves that it last showed, and `first` its figures without any. */
interface Chart {
  title: string;
  ask(moves: Moves): Promise<Sweep>;
  reads(name: string): boolean;
  holder: HTMLElement;
  drawnFor?: string;
  first?: Sweep;
}

export type Keep = (kept: Kept, game: Files, asHouseRules: boolean) => void;

export class Balance {
  private forms: Form[] = [];
  private game: Files | undefined;
  private pinned: Pin | undefined;
  private levers: Levers | undefined;
  private moves: Moves = {};
  private charts: Chart[] = [];
  private isStale = true;
  /** Counts the changes of the question and of the moves, so that late answers are dropped. */
  private latest = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly controls = el("div", { className: "controls" });
  private readonly verdict = el("div", { role: "status" });
  private readonly buttons = [
    button("Keep", () => this.keep(false), "primary"),
    button("Keep as house rules…", () => this.keep(true)),
    button("Reset", () => this.reset()),
  ];
  private readonly top = el("div", { className: "pinned" }, this.verdict, ...this.buttons);
  private readonly list = el("div", { className: "levers" });
  private readonly pictures = el("div", { className: "pictures" });

  constructor(
    private readonly holder: HTMLElement,
    private readonly runner: Compiler,
    private readonly underOdds: () => Pin | undefined,
    private readonly onKeep: Keep,
  ) {
    holder.append(this.controls, this.top, this.list, this.pictures);
    this.layOut();
  }

  /** Another text has other figures, so the sliders start from those. */
  update(forms: Form[], game: Files): void {
    const isSame = JSON.stringify(game) === JSON.stringify(this.game);
    const areSameForms = JSON.stringify(forms) === JSON.stringify(this.forms);
    [this.forms, this.game] = [forms, game];
    if (isSame) return;
    if (!areSameForms || !this.controls.querySelector("input")) this.layOut();
    this.outdate();
    this.wake();
  }

  clear(withPin: boolean): void {
    this.game = undefined;
    if (withPin) this.pinned = undefined;
    this.layOut();
    this.outdate();
    for (const part of [this.verdict, this.list, this.pictures]) fill(part);
  }

  pin(): void {
    this.pinned = this.underOdds();
    for (const part of [this.verdict, this.list, this.pictures]) fill(part);
    this.layOut();
    this.outdate();
    this.wake();
  }

  wake(): void {
    if (this.isStale && !this.holder.hidden) this.work();
  }

  private get form(): Form | undefined {
    return this.game && this.forms.find(({ name }) => name === this.pinned?.rule);
  }

  private outdate(): void {
    clearTimeout(this.timer);
    this.latest++;
    this.isStale = true;
    this.levers = undefined;
    this.moves = {};
    this.list.inert = true;
    this.holder.ariaBusy = `${Boolean(this.form)}`;
    this.allow(false);
  }

  private allow(mayKeep: boolean): void {
    const hasMoves = Object.keys(this.moves).length > 0;
    for (const [number, each] of this.buttons.entries())
      each.disabled = !hasMoves || (number < 2 && !mayKeep);
  }

  private layOut(): void {
    const { form, pinned } = this;
    for (const part of [this.top, this.list, this.pictures]) part.hidden = !form;
    if (!form || !pinned) {
      const advice =
        "Pin a question to see which figures of your game move it, and to try others. Choose its rule and inputs under Odds.";
      const pin = this.game && button("Pin the question under Odds", () => this.pin());
      fill(this.controls, el("p", {}, advice), pin);
      return;
    }
    const inputs = Object.entries(pinned.inputs).map(([name, value]) => {
      return `${form.fields.find((field) => field.name === name)?.label ?? name} ${value}`;
    });
    const ask = (after: number) => () => {
      this.outdate();
      this.timer = setTimeout(() => this.work(), after);
    };
    fill(
      this.controls,
      el("p", {}, el("b", {}, form.title), inputs.length > 0 && `: ${inputs.join(", ")}`),
      aimNote(form, pinned.aim),
      el("div", { className: "fields question" }, ...measuring(form, pinned, ask(0), ask(PAUSE))),
    );
  }

  private async work(): Promise<void> {
    const { form, game, pinned, latest } = this;
    if (!form || !game || !pinned) return;
    this.isStale = false;
    this.runner.dropIfSlow("levers", "whatIf", "chart", "graph");
    try {
      const levers = await this.runner.ask("levers", game, pinned);
      if (latest !== this.latest) return;
      this.levers = levers;
      this.charts = this.chartsOf(form, game, { ...pinned }, levers);
      fill(this.pictures, ...this.charts.map(({ holder }) => holder));
      this.list.inert = false;
      this.reset();
    } catch (error) {
      if (latest !== this.latest) return;
      for (const part of [this.list, this.pictures]) fill(part);
      this.say(excuse(error as Error, () => this.work()));
    }
  }

  private chartsOf(form: Form, game: Files, pinned: Pin, levers: Levers): Chart[] {
    const own = {
      title: titleOf(form, pinned.show),
      ask: (moves: Moves) => this.runner.ask("graph", game, { ...pinned, moves }),
      reads: () => true,
    };
    const ofGame = levers.charts.map(({ number, title, figures }) => ({
      title,
      ask: (moves: Moves) => this.runner.ask("chart", game, { number, moves }),
      reads: (name: string) => figures.includes(name),
    }));
    return [...(pinned.over.length ? [own] : []), ...ofGame].map((chart) => ({
      ...chart,
      holder: el("div"),
    }));
  }

  private reset(): void {
    if (!this.levers) return;
    this.moves = {};
    fill(this.list, ...sliders(this.levers, this.moves, () => this.follow()));
    this.follow();
  }

  private async follow(): Promise<void> {
    const { game, pinned, levers } = this;
    if (!game || !pinned || !levers) return;
    const [number, moves] = [++this.latest, { ...this.moves }];
    const hasMoves = Object.keys(moves).length > 0;
    clearTimeout(this.timer);
    this.holder.ariaBusy = "true";
    this.allow(false);
    for (const chart of this.charts) chart.holder.className = isBehind(chart, moves) ? "past" : "";
    this.runner.dropIfSlow("whatIf", "chart", "graph");
    try {
      const answer = hasMoves
        ? await this.runner.ask("whatIf", game, { ...pinned, moves })
        : levers;
      if (number !== this.latest) return;
      this.say(verdict(answer, hasMoves ? levers : undefined));
      this.allow(true);
      this.timer = setTimeout(() => this.draw(number, moves), PAUSE_BEFORE_CHARTS);
    } catch (error) {
      if (number === this.latest) this.say(excuse(error as Error, () => this.follow()));
    }
  }

  private say(said: Child[]): void {
    this.holder.ariaBusy = "false";
    fill(this.verdict, ...said);
  }

  /** One at a time, so that the next move of a slider waits for one at most. */
  private async draw(number: number, moves: Moves): Promise<void> {
    for (const chart of this.charts.filter((each) => isBehind(each, moves))) {
      const own = movesFor(chart, moves);
      let drawn: Child[];
      try {
        chart.first ??= await chart.ask({});
        if (number !== this.latest) return;
        const sweep = own === "[]" ? chart.first : await chart.ask(moves);
        drawn = [graph(chart.title, sweep, chart.first)];
      } catch (error) {
        drawn = [el("h2", {}, chart.title), ...excuse(error as Error, () => this.follow())];
      }
      if (number !== this.latest) return;
      chart.drawnFor = drawn.length > 1 ? "" : own;
      fill(chart.holder, ...drawn).className = "";
    }
  }

  private async keep(asHouseRules: boolean): Promise<void> {
    const { game, latest, moves } = this;
    if (!game) return;
    try {
      const kept = await this.runner.ask("keep", game, { moves });
      if (latest === this.latest) this.onKeep(kept, game, asHouseRules);
    } catch (error) {
      if (latest === this.latest) this.say(excuse(error as Error, () => this.keep(asHouseRules)));
    }
  }
}

const movesFor = (chart: Chart, moves: Moves) =>
  JSON.stringify(Object.entries(moves).filter(([name]) => chart.reads(name)));

const isBehind = (chart: Chart, moves: Moves) => chart.drawnFor !== movesFor(chart, moves);

function verdict({ text, note }: Answer, before: Answer | undefined): Child[] {
  return [
    el("strong", {}, text),
    before && el("span", { className: "faint" }, ` was ${before.text}`),
    note && el("p", { className: text === "–" ? "complaint" : "faint" }, words(note)),
  ];
}
