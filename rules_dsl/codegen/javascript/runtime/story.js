// The story of a call: its rolls, decisions and `say` lines, round by round.

import { Refused } from "./values.js";
import { _Allowance, _UNDER_WAY } from "./work.js";

/** @typedef {{ who: string, isFor: string, heading: string, rounds: number }} Scene */

export const _MOST_TOLD = 10_000;

export const _LONG_LINE = 200;

// The story that is being told, while it has room.
/** @type {_Story | null} */
export let _story = null;

/** @type {(text: string) => string} */
export function _capitalised(text) {
  return text < "a" ? text : text.replace(/^./u, (letter) => letter.toUpperCase());
}

// A scene is a loop or a call under way. A call may stand in for the roll that it `isFor`.
export class _Story {
  /** @type {string[]} */
  lines = [];
  // The places of the lines that head a round or a turn.
  /** @type {number[]} */
  headings = [];
  /** @type {Scene[]} */
  scenes = [{ who: "", isFor: "", heading: "", rounds: 0 }];
  room = _MOST_TOLD;
  isAside = false;
  allowance = new _Allowance();

  get scene() {
    return this.scenes[this.scenes.length - 1];
  }

  // A heading waits for the first line below it, which may itself say whose turn it is.
  /** @param {string} line */
  say(line) {
    for (const scene of this.scenes) {
      const { heading } = scene;
      if (heading && (scene.rounds || !line.startsWith(heading.replaceAll("’s turn.", " ")))) {
        this.headings.push(this.lines.push(heading) - 1);
      }
      scene.heading = "";
    }
    this.room -= line.length < _LONG_LINE ? 1 : 1 + Math.floor([...line].length / _LONG_LINE);
    this.lines.push(this.room >= 0 ? line : "The rest is too long to tell.");
    if (this.room < 0) _story = null;
  }

  /** @param {string} label @param {string} thrown */
  roll(label, thrown, who = this.scene.who) {
    let name = label;
    for (let at = this.scenes.length - 1; at >= 0 && name === "total"; at--) {
      name = this.scenes[at].isFor || name;
      this.scenes[at].isFor = "";
    }
    const purpose = name === "total" ? "" : ` for ${name}`;
    const subject = _capitalised(who || name);
    this.say(who ? `${subject} rolls ${thrown}${purpose}.` : `${subject}: ${thrown}.`);
  }

  /** @param {string | null} who */
  begin(who = null, isFor = "") {
    this.scenes.push({ who: who ?? this.scene.who, isFor, heading: "", rounds: 0 });
  }

  /** @param {string} heading */
  turn(heading) {
    this.scene.heading = _capitalised(heading);
  }

  round() {
    this.scene.rounds += 1;
    let heading = "Round ";
    for (const { rounds } of this.scenes) if (rounds) heading += `${rounds}.`;
    this.scene.heading = heading;
  }

  // A call that stands in for a roll tells its `total`, unless its own dice have.
  end(total = "") {
    if (this.scene.isFor) this.roll("total", total);
    this.scenes.pop();
  }

  // What is worked out only for the story neither refuses the call nor uses up its limits.
  /** @param {(story: _Story) => void} tell */
  aside(tell) {
    _UNDER_WAY.push(this.allowance);
    this.isAside = true;
    try {
      _telling(null, () => tell(this));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.say(`A line cannot be told here. ${error.message}`);
    } finally {
      if (this.room < 0) _story = null;
      this.isAside = false;
      _UNDER_WAY.pop();
    }
  }

  // It is not enumerable, so a result compares and serialises by its outputs alone.
  /** @template {object} Result @param {Result} result */
  givenTo(result) {
    return Object.defineProperty(result, "story", { value: this.lines });
  }
}

/** @type {<T>(story: _Story | null, call: () => T) => T} */
export function _telling(story, call) {
  const outer = _story;
  _story = story;
  try {
    return call();
  } finally {
    _story = outer;
  }
}

// A chooser may try rules out, and those are no part of the story.
/** @type {(options: any) => any} */
export function _untold(options) {
  if (typeof options?.chooser !== "function") return options;
  /** @param {unknown[]} given */
  const chooser = (...given) => _telling(null, () => options.chooser(...given));
  return { ...options, chooser };
}
