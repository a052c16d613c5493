// What the compiler tells the page about a game, and what the page makes of one play.

import type { _Dice, Term } from "../../../codegen/javascript/runtime/dice.js";

export interface Game {
  name: string;
  /** Changes with what the rules do. */
  edition: number;
  /** Its title, that of the game which it extends, and its source. */
  titles: string[];
  /** The notes of each rule that has a form but is not on the sheet. */
  notes: Record<string, Note[]>;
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
  fields: Field[];
  /** For each of its places on the sheet, the outputs that lead there, if `play` names any. */
  shows: number[][];
  /** Each output that starts as an input, with the place of that among the inputs and fields. */
  applies: [output: number, input: number, field: number][];
  /** Whether it can come to a `say`. */
  tells: boolean;
  rolls: string[];
  /** Each decision by its name, with whether a play may come to it many times. */
  decisions?: Record<string, boolean>;
  isFolded: boolean;
  chances: Counted[];
}

/** Phrases, each with its styles from the outermost in. */
export type Note = [string, ...[kind: "strong" | "em" | "s" | "code" | "link", to: string][]][];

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
export type Held = string | Held[] | Block | OfRoster;

export interface Block {
  preset: string;
  cells: Held[];
}

/** A member of the roster by its key, with the name that it last had. */
export interface OfRoster {
  member: string;
  name: string;
}

/** The same as it is stored: see `keeping/kept.js`. */
export type Kept = string | Kept[] | KeptBlock | OfRoster;

export interface KeptBlock {
  preset: string;
  cells: Record<string, Kept>;
}

export interface KeptMember extends KeptBlock {
  kind: string;
  name: string;
}

/** Without a record of its `kind`, it has no `block`. A rebuild brings `losses` and `gains`. */
export interface Member {
  key: string;
  kind: string;
  name: string;
  block: Block | null;
  losses: string[];
  gains: string[];
}

/** A change to one `part` of what is stored under `key`: a member's figure, or a form's input. */
export interface Change {
  key: string;
  part: string;
  whose: string;
  label: string;
  from: Kept;
  to: Kept;
  says: string;
}

/** An output that can be applied. `label` says to whom or to what. */
export interface Offer {
  label: string;
  changes: Change[];
  isApplied?: boolean;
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
  /** Its place among the outputs. */
  at: number;
  label: string;
  unit: string;
  order: string[];
  isPool?: true;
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
  | { kind: "Offering" | "Taken" | "Changing" | "InBraces" | "Said" }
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

/** What a play and its entry in the log share. */
export interface Outcome {
  title: string;
  given: string;
  time: number;
  refusal?: string;
  leads: Fact[];
  facts: Fact[];
  throws: Throw[];
  story: string[];
  /** The places in `story` that head a round or a turn. */
  headings: number[];
}

export interface Result extends Outcome {
  refusal: string;
  /** The input that the refusal is about, if any. */
  blamed: string;
  values: { inputs: Value[]; outputs: Value[] };
  lines: Line[];
  places: Place[];
}

export interface Entry extends Outcome {
  offers: Offer[];
  hasSteps: boolean;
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
  /** Who throws, if that is known. */
  who: string;
  /** The last lines of the story. */
  recent: string[];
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
