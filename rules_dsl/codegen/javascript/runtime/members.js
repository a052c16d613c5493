// A ruleset's named sets.

import { _negate } from "./arithmetic.js";
import { _folded, _plainTypography } from "./notation.js";
import { Refused } from "./values.js";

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

// The key of a name without the markup, quotes or footnote mark that it came with.
/** @type {(written: string) => string} */
export function _bareKey(written) {
  return _memberKey(written.replace(/\[\^[^\]]+\]|\]\([^()]*\)|^_+|_+$|[\][*`\\†‡§¹²³“”]/g, ""));
}

// A list that was cut at its commas, with each name such as `Sling, staff` put together.
/** @type {(parts: string[], names: string[]) => string[]} */
export function _withNamesWhole(parts, names) {
  if (parts.length < 2 || !names.some((name) => name.includes(", "))) return parts;
  const keys = names.map(_memberKey);
  const longest = keys.reduce((most, key) => Math.max(most, key.split(",").length), 1);
  const items = [];
  for (let start = 0; start < parts.length; ) {
    const known = [];
    for (let end = start + 1; end <= Math.min(start + longest, parts.length); end++) {
      const pieces = parts.slice(start, end).map((part) => part.trim());
      const run = pieces.join(", ");
      const name = run.replace(/^"([^"]*)"$/, "$1");
      // An item may have a count before its name, and a preset's changes after it.
      const one = name.replace(/^\d+ ?[xX×*] ?/, "");
      const readings = [name, one, one.replace(/ ?\((?:[^()]|\([^()]*\))*\)$/, "")];
      if (readings.some((each) => keys.includes(_memberKey(each)))) known.push({ end, run, name });
    }
    const found = known.pop() ?? { end: start + 1, run: "", name: parts[start] };
    for (const { end } of known) {
      const following = `${_memberKey(parts[end])},`;
      if (keys.some((key) => `${key},`.startsWith(following))) {
        const advice = "Put it in double quotes for one, or change the order for several.";
        throw new Refused(`"${found.run}" may be one name or several. ${advice}`);
      }
    }
    items.push(found.name);
    start = found.end;
  }
  return items;
}
