// The story of a call: its rolls, decisions and `say` lines, round by round.

import { _aliased } from "./records.js";
import { Refused } from "./values.js";
import { _Allowance, _UNDER_WAY } from "./work.js";

/** @typedef {{ who: string, isFor: string, heading: string, rounds: number }} Scene */

export const _MOST_TOLD = 500_000;

// The story that is being told, while it has room.
/** @type {_Story | null} */
export let _story = null;

/** @type {(text: string) => string} */
export function _capitalised(text) {
  return text.replace(/^./u, (letter) => letter.toUpperCase());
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
      if (scene.heading && !line.startsWith(scene.heading.replaceAll("’s turn.", " "))) {
        this.headings.push(this.lines.push(scene.heading) - 1);
        this.room -= _letters(scene.heading);
      }
      scene.heading = "";
    }
    this.room -= _letters(line) + 1;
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
    this.say(_capitalised(who ? `${who} rolls ${thrown}${purpose}.` : `${name}: ${thrown}.`));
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
    this.turn(`Round ${this.scenes.flatMap((scene) => scene.rounds || []).join(".")}.`);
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
      _telling(null, () => _aliased(() => tell(this)));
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

/** @type {(text: string) => number} */
export function _letters(text) {
  return text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);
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
