// A ruleset's named sets.

import { _negate } from "./arithmetic.js";
import { _folded, _plainTypography } from "./notation.js";

/** @import { Whole } from "./arithmetic.js" */

// A member of a set, or a step of a ladder. Its columns are added to it as properties.
export class _Member {
  /** @param {string} name @param {number} rank @param {_Member[]} steps */
  constructor(name, rank, steps) {
    this._name = name;
    this._rank = rank;
    this._steps = steps;
  }

  /** @param {_Member} other */
  _order(other) {
    return this._rank - other._rank;
  }

  _identity() {
    return [this._name];
  }

  _write() {
    return this._name;
  }
}

/** @typedef {{ _members: _Member[], _byName: Map<unknown, _Member> }} NamedSet */

// A set, from what the code calls each member and how the rules write it.
/** @type {(names: Record<string, string>) => NamedSet} */
export function _namedSet(names) {
  /** @type {_Member[]} */
  const members = [];
  const entries = Object.entries(names).map(([identifier, name], rank) => {
    members.push(new _Member(name, rank, members));
    return [identifier, members[rank]];
  });
  const byName = new Map(members.map((member) => [member._name, member]));
  return Object.fromEntries([...entries, ["_members", members], ["_byName", byName]]);
}

// A shift stops at the ends of the ladder.
/** @type {(step: _Member, by: Whole) => _Member} */
export function _shiftUp(step, by) {
  return step._steps[Math.max(0, Math.min(step._rank + Number(by), step._steps.length - 1))];
}

/** @type {(step: _Member, by: Whole) => _Member} */
export function _shiftDown(step, by) {
  return _shiftUp(step, _negate(by));
}

// What is left of a member's name without letter case and the marks between its words.
/** @type {(written: string) => string} */
export function _memberKey(written) {
  const folded = _folded(_plainTypography(written.normalize("NFKC"))).replaceAll("’", "'");
  return folded.replace(/(?<=[^ _-])[ _-]+(?=[^ _-])/g, " ");
}
