// What the compiler tells the page about a game, and what the page makes of one play.

import type { _Dice, Term } from "../../../codegen/javascript/runtime/dice.js";

export interface Game {
  name: string;
  /** The sides of the die that a code such as 3D throws. */
  die: number | null;
  forms: Form[];
  /** By the number that the engine reports. */
  events: (Event | null)[];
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
  /** For the total of a random table: a place in `order`, and the lowest and highest total for it. */
  spans?: [number, number | null, number | null][];
}

/** A unit, or the name, label and shape of each part. Without one, a value has no unit. */
export type Shape = string | [string, string, Shape][];

/**
 * Text with gaps. `read` is the place of an operand and the names after its dots. `when` is the
 * number of a decision, or the value that is being told. `since` adds a reason to the sentence.
 */
export type Wording =
  | string
  | Wording[]
  | { read: [number, ...string[]]; shape?: Shape; table?: string }
  | { when: number | "outcome"; yes: Wording; no: Wording }
  | { since: Wording };

export interface Labelled {
  label: string;
  shape?: Shape;
}

export interface Input extends Labelled {
  usual?: string;
  table?: string;
  presets?: string[];
}

export interface Output extends Labelled {
  leads?: true;
  isRoll?: true;
}

export type Event =
  | { kind: "enter"; title: string; inputs: Input[]; outputs: Output[] }
  | { kind: "leave" | "throw" | "played" | "start" | "end" }
  | { kind: "round"; label?: string; shape?: Shape }
  | { kind: "decide"; decision: number }
  | { kind: "prepare"; roll: string; label: string; isPool?: true; standsIn?: true }
  | { kind: "rolled"; shape?: Shape }
  | ({ kind: "value"; how: Wording } & Labelled)
  /** The answer follows `says` in its `shape`. That of a flag has none: `says` tells it. */
  | { kind: "formula"; says: Wording; shape?: Shape | null; how: Wording }
  | { kind: "change"; how: Wording }
  | ({ kind: "track" | "set" } & Labelled)
  | { kind: "test" | "until"; yes: Wording; no: Wording }
  | {
      kind: "lookup";
      table: string;
      title: string;
      inputs: Input[];
      shape?: Shape;
      /** The number of cells in a row of a grid, or else 0. */
      across: number;
    }
  | { kind: "pick"; table: string; title: string; shape?: Shape; says?: string[] };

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
  faces: number[];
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

/** `span` has the lowest and the highest total. */
export type Need = { kind: "total"; span: number[] } | FacesNeeded;

/** A handful of dice of one kind, of which `left` have not been entered yet. */
export interface FacesNeeded {
  kind: "first" | "reroll" | "explosion";
  term: Term;
  /** For dice that are thrown again, what each showed last. */
  before: number[];
  left: number;
  /** All faces of the roll so far. */
  earlier: number[];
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
