// What the compiler tells the page about a game, and what the page makes of one play.

import type { _Dice, Term } from "../../../codegen/javascript/runtime/dice.js";

export interface Game {
  name: string;
  /** The sides of the die that a code such as 3D throws. */
  die: number | null;
  forms: Form[];
  events: Narration;
}

export interface Narration {
  /** By the number that the engine reports. */
  byNumber: Event[];
  templates: Template[];
  phrases: Record<"rerolled" | "tooLong", string>;
}

/** A value as the engine holds it. */
// biome-ignore lint/suspicious/noExplicitAny: its type is the game's, which the page cannot know
export type Value = any;

/** Each rule by the name of its export, with `Refused` and `_listen`. */
export type Engine = Record<string, Value>;

export interface Form {
  rule: string;
  export: string;
  title: string;
  notes: string[];
  fields: Field[];
  /** Changes with the fields, so that inputs which were kept for other fields are dropped. */
  edition: number;
  rolls: string[];
  /** Each decision by its name, with whether a play may come to it many times. */
  decisions?: Record<string, boolean>;
  isFolded: boolean;
  chances: Counted[];
}

export interface Column {
  name: string;
  label: string;
  control: Control;
}

export interface Field extends Column {
  start: Held;
  hasDefault: boolean;
}

/** What a control holds. Empty text is none. */
export type Held = string | Held[] | Block;

export interface Block {
  preset: string;
  cells: Held[];
}

export type Control = { isOptional: boolean } & (
  | { kind: "flag" }
  | { kind: "text" }
  | { kind: "choice"; options: string[] }
  | { kind: "set"; options: string[] }
  | { kind: "code"; low: number | null }
  | { kind: "number"; unit: string; step: number; low: number | null; high: number | null }
  | { kind: "list"; item: Control; start: Held }
  | { kind: "record"; key: string; columns: Column[]; presets: Block[]; blank: Block }
);

export type ControlOf<Kind> = Extract<Control, { kind: Kind }>;

/** An output whose chances can be estimated. `order` has the members of its set. */
export interface Counted {
  name: string;
  label: string;
  unit: string;
  order: string[];
  /** For a random table's total: a place in `order`, and its lowest and highest total. */
  spans?: [number, number | null, number | null][];
}

/** The parts that `prose/templates.py` describes. Each number in them is a template's index. */
export type Template =
  | string
  | number[]
  | Read
  | { If: [test: number, yes: number, no: number] }
  | { IfSame: [left: number, right: number, yes: number, no: number] }
  | { ByRow: number[] }
  | { Joined: [lead: number, parts: number] }
  | { Kept: [text: number] }
  | { Reason: [text: number] };

/** `read` has the position of an operand or the name of a fact, and the fields to read from it. */
export interface Read {
  read: [number | string, ...string[]];
  unit?: string;
  style?: "signed" | "quoted" | "worded";
  table?: string;
}

export interface Output {
  label: string;
  value: number;
  leads?: true;
  isRoll?: true;
}

/**
 * `says`, `given`, `total` and `value` are templates. An event of any other kind is just said.
 * `outdates` names a tracked value that is no longer as it was last told.
 */
export type Event = { says?: number; outdates?: string } & (
  | { kind: "Left" | "Throwing" | "Played" | "Shifted" | "WorkedOut" | "BracesRolled" }
  | { kind: "Offering" | "Taken" | "Changing" }
  | { kind?: "start" | "round" | "end" }
  /** `records` has the position of each input that is a record, its table and its presets. */
  | { kind: "Entered"; given: number; records?: [number, string, string[]][]; outputs?: Output[] }
  | { kind: "Decided"; fact: string }
  | {
      kind: "Supplying";
      label: string;
      isTotal?: true;
      isPool?: true;
      standsIn?: true;
      isDraw?: true;
      /** The rest is for a step that may come to a decision. `title` is that of its own rule. */
      name?: string;
      title?: string;
      known?: [operand: number, label: string, unit: string][];
    }
  | { kind: "Asking"; unit?: string; isSome?: true }
  | { kind: "Rolled"; total: number }
  | { kind: "Tested"; ends?: true }
  | { kind: "Changed"; label: string; value: number }
  /** `across` is the number of cells in a row of a grid. */
  | { kind: "LookedUp" | "Picked"; table: string; across?: number }
);

export type EventOf<Kind> = Event & { kind: Kind };

/** A sentence. A called rule or a round has `lines` of its own, and the `gist` of them. */
export interface Line {
  text: string;
  tone?: "dice" | "aside";
  gist?: string;
  lines?: Line[];
}

export interface Throw {
  label: string;
  dice: string;
  faces: (number | string)[];
  total: string;
}

/** A row of a table by its declaration's name or, in a grid, one cell of it. */
export interface Place {
  table: string;
  row: number;
  column?: number;
}

export interface Fact {
  label: string;
  text: string;
}

/** One play, as plain data that the log can keep. */
export interface Result {
  title: string;
  given: string;
  time: number;
  refusal: string;
  leads: Fact[];
  facts: Fact[];
  throws: Throw[];
  lines: Line[];
  places: Place[];
}

/** How far a play has come. It is played anew from its start after each answer. */
export interface Progress {
  /** The totals and faces of the real dice so far, in the order that they were asked for. */
  typed: number[];
  /** Whether play stops at the first throw past them. */
  asks: boolean;
  deciding?: Deciding;
  /** What Undo goes back to. */
  before?: Progress;
}

export interface Deciding {
  made: { name: string; answer: Answer }[];
  /** Whether play stops at the first decision past them. */
  asks: boolean;
  /** The random numbers so far, which all of a play's `Progress` share. */
  shares: number[];
}

/** An option as `chosen` takes it: its written form, a record's place, or the items of a part. */
export type Answer = string | number | string[];

/** A decision that waits for the player. With `isSome`, `options` is the pool. */
export interface Decision {
  name: string;
  /** Its name in words, after those of the steps that lead to it. */
  path: string[];
  context: string;
  options: Value[];
  usual: Value;
  unit: string;
  isSome: boolean;
  /** The values of each rule that is under way, the innermost first. */
  known: { title: string; facts: Fact[] }[];
  /** What has happened since the last decision, and in all. */
  since: Line[];
  lines: Line[];
}

/** A roll that waits for real dice. `name` is its dice or its code as written. */
export interface Wanted {
  label: string;
  /** The tracked values so far. */
  standing: string;
  context: string;
  name: string;
  dice: _Dice;
  need: Need;
}

/** `span` has the lowest and the highest total. `of` is set for one of several totals. */
export type Need = ({ kind: "total"; span: number[] } | FacesNeeded) & {
  of?: { dice: _Dice; place: string };
};

/**
 * A handful of dice of one kind, of which `left` have not been entered yet. A named face or a card
 * goes by its place in `term.shows`, from 1.
 */
export interface FacesNeeded {
  kind: "first" | "reroll" | "explosion" | "card" | "place";
  term: Term;
  /** For dice that are thrown again, what each showed last. */
  before: number[];
  left: number;
  /** All faces of the roll so far. */
  earlier: (number | string)[];
  /** For a `place`, the items that it is among. */
  among?: Value[];
}

/** How often each output had each value, by its JSON. */
export interface Tally {
  turn: number;
  plays: number;
  refused: number;
  refusal: string;
  counts: Map<string, number>[];
  isDone: boolean;
}

/** Each form has an `id`, and counts its jobs in `turn`. */
export interface Job {
  turn: number;
  id: number;
  export: string;
  inputs: object;
  outputs: string[];
}
