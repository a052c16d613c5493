// What the page asks of `rules_dsl/playground/`, and what comes back. Offsets count UTF-16 units.

export interface Files {
  files: Record<string, string>;
  open: string;
}

/** A game as a link or a menu holds it. */
export interface Bundle extends Files {
  title: string;
}

export interface Place {
  file: string;
  line: number;
  from: number;
  to: number;
}

/** `text` takes the place of what stands there. */
export interface Fix extends Place {
  title: string;
  text: string;
}

export interface Problem extends Place {
  severity: "error" | "warning";
  code: string;
  message: string;
  label: string;
  hint: string;
  also: (Place & { label: string })[];
}

export type Colours = [from: number, to: number, classes: string][];

export interface Check {
  problems: Problem[];
  unlisted: number;
  /** Whether `rules fix` would mend some of them. */
  canMigrate: boolean;
  outline: (Place & { name: string; kind: string })[];
}

/** The files that `rules fix` has changed, and how. */
export interface Migration {
  files: Record<string, string>;
  changes: {
    file: string;
    line: number;
    before: string[];
    after: string[];
    otherReading: string;
  }[];
}

export interface Field {
  name: string;
  label: string;
  takes: string;
  choices: string[];
  start: string;
  hasDefault: boolean;
  sweep: string;
}

export interface Form {
  name: string;
  title: string;
  rolls: boolean;
  fields: Field[];
  outputs: { name: string; label: string }[];
  measures: { output: string; show: string; label: string }[];
  decisions: { name: string; label: string }[];
  /** What best play can aim at. A rule without decisions has none. */
  goals: { goal: string; show: string; label: string }[];
}

export interface Example extends Place {
  title: string;
  passed: boolean;
  text: string;
  colours: Colours;
  failures: Problem[];
}

export interface Build {
  name: string;
  title: string;
  outputs: Record<string, string>;
  reference: string;
  failures: Problem[];
  examples: Example[];
  forms: Form[];
}

export interface Figure {
  label: string;
  text: string;
}

export interface Roll {
  outputs: Figure[];
  steps: { depth: number; words: string }[];
}

export interface Bars {
  name: string;
  label: string;
  summary: string;
  /** Says so if the figures are decimals or estimates. */
  kind: string;
  rows: { label: string; chance: number; text: string; exact: string; atLeast: string }[];
}

/** Of several outputs, the slow ones are left for `later`, to be asked for group by group. */
export interface Odds {
  outputs: Bars[];
  fixed: Figure[];
  refused: string;
  later: string[][];
  /** Those that are past a limit under best play, each with the reason. */
  leftOut: Figure[];
}

/** The first of the `lines` has the figures. The strategies of a small game are quick. */
export interface BestPlay {
  lines: string[];
  isSmall: boolean;
}

/** The last column has the option. A very long table has only the first of its `count` rows. */
export interface Strategy {
  headers: string[];
  rows: string[][];
  count: number;
}

export interface Sweep {
  svg: string;
  headers: string[];
  rows: string[][];
  note: string;
}

/** How many steps each figure of the game is moved by, by its name. */
export type Moves = Record<string, number>;

/** The `note` says why the text is a dash, or that it is no exact figure. */
export interface Answer {
  text: string;
  note: string;
}

/** The answer at another `value`. `share` is the change over the largest, from -1 to 1. */
export interface Step extends Answer {
  value: string;
  share: number;
}

/** The figure is at the stop numbered `now`. */
export interface Slider {
  name: string;
  stops: string[];
  now: number;
  down?: Step | null;
  up?: Step | null;
}

/** Each of the `charts` names those of the sliders' figures that it may depend on. */
export interface Levers extends Answer {
  levers: Slider[];
  idle: Slider[];
  remarks: string[];
  charts: { number: number; title: string; figures: string[] }[];
}

/** The files that change, or else the same changes as the body of a file of house rules. */
export interface Kept {
  files: Record<string, string>;
  houseRules: string;
}

export type DiceView = "chance" | "at least" | "at most";

/** A cell's `bar` is its share of the longest, from 0 to 1. */
export interface DiceTable {
  headers: string[];
  rows: { text: string; bar: number | null }[][];
}

/** `number` counts the expressions from 0, and each of the `fixes` is a whole expression. */
export interface DiceProblem extends Problem {
  number: number;
  fixes: string[];
}

export interface Compared {
  problems: DiceProblem[];
  notes: string[];
  tables: DiceTable[];
  /** The picture for the page, and that for a file. */
  svg: string;
  file: string;
}

export interface Brought {
  text: string;
  colours: Colours;
  isRuleset: boolean;
  notes: string[];
  headers: string[];
}

export interface ImportOptions {
  name?: string;
  kind?: string;
  members?: string;
  decimal?: string;
  measures?: string[];
  format?: string;
}

export type Program = "foundry" | "obsidian";

/** The files are in base 64, by their path in the folder. */
interface Export {
  folder: string;
  files: Record<string, string>;
  notes: string[];
}

interface Offers extends Place {
  offers: { text: string; detail: string; html: string }[];
  cutShort: boolean;
}

/** The decisions that it does not name work for it. */
export interface Aim {
  end: "most" | "least";
  goal: string;
  against: string[];
  usual: string[];
}

/** Without an `aim`, it is played as usual. */
export interface Call {
  rule: string;
  inputs: Record<string, string>;
  aim?: Aim | undefined;
}

export type Aimed = Call & { aim: Aim };

/** For each kind of request: what it takes beside the files, and its answer. */
export interface Requests {
  check: [object, Check];
  colours: [object, Colours];
  fixes: [{ number: number }, Fix[]];
  complete: [{ at: number }, Offers];
  hover: [{ at: number }, (Place & { html: string }) | null];
  definition: [{ at: number }, Place | null];
  format: [object, string];
  migrate: [object, Migration];
  build: [object, Build];
  /** The outputs are in base64. */
  buildAll: [object, { outputs: Build["outputs"]; leftOut: { file: string; problem: Problem }[] }];
  /** The first of `taken` that is exported as the open file would be, and a name that is free. */
  exportName: [{ wish: string; taken: string[] }, { rival: string | null; free: string }];
  export: [{ program: Program }, Export];
  roll: [Call, Roll];
  odds: [Call & { outputs: string[] }, Odds];
  bestPlay: [Aimed, BestPlay];
  strategy: [Aimed & { decision: string }, Strategy];
  sweep: [Call & { over: string[]; show: string }, Sweep];
  levers: [Call & { show: string }, Levers];
  whatIf: [Call & { show: string; moves: Moves }, Answer];
  graph: [Call & { over: string[]; show: string; moves: Moves }, Sweep];
  chart: [{ number: number; moves: Moves }, Sweep];
  keep: [{ moves: Moves }, Kept];
  dice: [{ expressions: string[]; view: DiceView }, Compared];
  diceCsv: [{ expressions: string[] }, string];
  bring: [{ name: string; text: string; html?: string; options?: ImportOptions }, Brought | null];
}

/** numpy stays packed as the page has it, since most visits never need it. */
export type Assets = Record<"wasm" | "stdlib" | "app", ArrayBuffer> & { numpy: string };

export type FromWorker =
  | { ready: true }
  | { progress: string }
  | { answer: unknown }
  | { declined: string }
  | { crashed: string };

export interface ManualPage {
  file: string;
  title: string;
  html: string;
  snippets: Colours[];
}

/** What `kit.py` puts into the page. */
export interface Content {
  start: { game: Bundle; check: Check; colours: Colours; build: Build };
  games: Bundle[];
  recipes: Bundle[];
  manual: ManualPage[];
  openers: string[];
}
