// Rolling dice for a total, or taking the caller's real dice instead.

import { _add, _compare, _max, _multiply } from "./arithmetic.js";
import { _amongFaces, _changedDice, _Dice, _explodingFaces, _term } from "./dice.js";
import { _sum } from "./items.js";
import { _notAllowed, _PERCENT, _readNumber, _readWhole, _unknownName } from "./reading.js";
import { Refused } from "./values.js";
import { _LITTLE_WORK, _spend } from "./work.js";
import { _safe } from "./writing.js";

/** @import { Exact, Whole } from "./arithmetic.js" */
/** @import { Runs, Term } from "./dice.js" */
/** @import { _Code } from "./values.js" */
/** @typedef {any} Rolled */
/** @typedef {(() => number) | null | undefined} Random */

export const _MOST_DICE = 10_000;

export const _MOST_EXPLOSIONS = 20;

// The second argument of a rule. `rolls` names those that the caller may supply.
/** @type {(options: any, rolls: string[], decides?: boolean) => void} */
export function _checkOptions(options, rolls, decides) {
  if (options === null || typeof options !== "object") {
    throw _notAllowed("The second argument", options, "an object with rolled or random");
  }
  for (const name in options) {
    if (name !== "rolled" && name !== "random" && !(decides && /^(chosen|chooser)$/.test(name))) {
      const held = decides ? "rolled, random, chosen and chooser" : "rolled and random";
      throw new Refused(`The second argument may hold ${held}, but not "${name}".`);
    }
  }
  const { rolled, random } = options;
  if (random !== undefined && random !== null && typeof random !== "function") {
    throw _notAllowed("random", random, "a function like Math.random");
  }
  if (rolled === undefined || rolled === null) return;
  if (typeof rolled !== "object" || rolled[Symbol.iterator]) {
    throw new Refused("rolled must be a plain object, with real dice by the name of their roll.");
  }
  const unknown = _unknownName(rolled, rolls);
  if (unknown !== null) {
    const known = rolls.length ? `Its rolls: ${rolls.join(", ")}` : "It rolls no dice";
    throw new Refused(`This rule has no roll named "${unknown}". ${known}.`);
  }
}

// Every object inherits functions such as `constructor`, and those are no dice. A roll that is
// made many times has a queue of throws, which may have run out.
/** @type {(rolled: Rolled, name: string) => boolean} */
export function _isSupplied(rolled, name) {
  const given = rolled?.[name];
  if (given?._queue) return given._queue.length > 0;
  return given !== undefined && (typeof given !== "function" || Object.hasOwn(rolled, name));
}

/** @type {(rolled: Rolled, name: string) => unknown} */
export function _take(rolled, name) {
  const given = rolled[name];
  return given?._queue ? given._queue.pop() : given;
}

// The supplied dice that belong to the rule that `step` calls.
/** @type {(rolled: Rolled, step: string) => Rolled} */
export function _rolledIn(rolled, step) {
  if (!rolled) return null;
  const own = Object.entries(rolled).filter(([name]) => name.startsWith(`${step}.`));
  return Object.fromEntries(own.map(([name, dice]) => [name.slice(step.length + 1), dice]));
}

/** @type {(rolled: Rolled, name: string) => Whole} */
export function _supplied(rolled, name) {
  return _readWhole(_take(rolled, name), name);
}

/** @type {(rolled: Rolled, name: string) => Exact} */
export function _suppliedPercent(rolled, name) {
  return _readNumber(_take(rolled, name), name, _PERCENT);
}

/** @type {(number: Whole) => void} */
export function _checkNumberOfDice(number) {
  if (number > _MOST_DICE) throw new Refused("A roll has at most 10,000 dice.");
}

/** @type {(dice: _Dice) => _Dice} */
export function _checked(dice) {
  for (const { number, sides, explodes, explodesOn, mark } of dice.terms) {
    if (number < 0) throw new Refused(`A roll cannot have ${number} dice.`);
    if (sides < 1) throw new Refused(`A die cannot have ${sides} sides.`);
    if (explodes && (sides === 1 || mark === "F")) {
      throw new Refused(`A d${mark || sides} cannot explode.`);
    }
    if (explodesOn[0]?.[0] === 1 && explodesOn[0][1] === sides) {
      throw new Refused(`A d${sides} cannot explode on every face.`);
    }
  }
  _checkNumberOfDice(_numberOfDice(dice));
  return dice;
}

/** @type {(dice: _Dice) => number} */
export function _numberOfDice({ terms }) {
  let all = 0;
  for (const { number, each } of terms)
    all += Number(number) * ((each && _numberOfDice(each)) || 1);
  return all;
}

/** @type {_Dice[]} */
export const _SMALL_DICE = [];

/** @type {(number: Whole, sides: Whole) => _Dice} */
export function _dice(number, sides) {
  if (number === 1 && _SMALL_DICE[Number(sides)]) return _SMALL_DICE[Number(sides)];
  const dice = _checked(new _Dice([_term(number, sides)]));
  if (number === 1 && sides <= 100) _SMALL_DICE[Number(sides)] = dice;
  return dice;
}

// A whole, a range or a list of either, as pairs of ends.
/** @type {(faces: any) => Runs} */
export function _runs(faces) {
  if (Array.isArray(faces)) return faces.flatMap(_runs);
  return [typeof faces === "object" ? [faces.low, faces.high] : [faces, faces]];
}

/** @type {(dice: _Dice, faces?: unknown) => _Dice} */
export function _explode(dice, faces = null) {
  return _checked(_changedDice(dice, "explode", faces === null ? null : _runs(faces)));
}

/** @type {(dice: _Dice, faces?: unknown) => _Dice} */
export function _compound(dice, faces = null) {
  return _checked(_changedDice(dice, "compound", faces === null ? null : _runs(faces)));
}

/** @type {(dice: _Dice, faces: unknown) => _Dice} */
export function _reroll(dice, faces) {
  return _changedDice(dice, "reroll", _runs(faces));
}

// One die, with one call of `random`.
/** @type {(low: number, high: number, random: Random) => number} */
export function _throw(low, high, random) {
  const share = (random ?? Math.random)();
  if (typeof share !== "number" || !(share >= 0 && share < 1)) {
    throw _notAllowed("What random gives", share, "0 up to just under 1");
  }
  return low + Math.floor(share * (high - low + 1));
}

/** @type {(term: Term) => [number, number]} */
export function _lowestAndHighest(term) {
  return term.mark === "F" ? [-1, 1] : [1, _safe(term.sides)];
}

// Throw dice of one kind. Each explosion adds a face, or adds to that of a compound die.
/** @type {(term: Term, random: Random) => any[]} */
export function _faces(term, random) {
  if (term.number > _LITTLE_WORK) _spend(Number(term.number));
  const [low, high] = _lowestAndHighest(term);
  const { each, shows } = term;
  if (each) _spend(Number(term.number) * _numberOfDice(each));
  if (each || shows.length) {
    const face = () => (each ? _total(each, random) : shows[_throw(1, high, random) - 1]);
    return Array.from({ length: Number(term.number) }, face);
  }
  const exploding = _explodingFaces(term);
  /** @type {Whole[]} */
  const faces = [];
  let extra = 0;
  for (let die = 0; die < term.number; die++) {
    let face = _throw(low, high, random);
    if (_amongFaces(face, term.rerolls)) face = _throw(low, high, random);
    faces.push(face);
    for (let more = _MOST_EXPLOSIONS; more > 0 && _amongFaces(face, exploding); more--) {
      face = _throw(low, high, random);
      faces.push(term.compounds ? _add(faces.pop() ?? 0, face) : face);
      extra++;
    }
  }
  if (extra > _LITTLE_WORK) _spend(extra);
  return faces;
}

/** @type {(term: Term) => boolean} */
export function _isOnePlainDie({ number, sides, times, drop, mark, rerolls, explodes, each }) {
  const isSpecial = drop || mark || rerolls.length || explodes || each;
  return number === 1 && sides > 0 && times === 1 && !isSpecial;
}

/** @type {(dice: _Dice, random: Random) => Exact} */
export function _total(dice, random) {
  let total = dice.modifier;
  if (dice.terms.length === 1 && _isOnePlainDie(dice.terms[0])) {
    return _add(total, _throw(1, _safe(dice.terms[0].sides), random));
  }
  if (dice.terms.length > _LITTLE_WORK) _spend(dice.terms.length);
  for (const term of _checked(dice).terms) {
    const faces = _faces(term, random);
    if (term.keep || term.drop) faces.sort(_compare);
    if (term.keep > 0 || term.drop < 0) faces.reverse();
    const kept = faces.slice(Math.abs(term.drop), Math.abs(term.keep) || faces.length);
    total = _add(total, _multiply(term.times, _sum(kept)));
  }
  return total;
}

/** @type {(dice: _Dice, name: string, rolled: Rolled, random: Random) => Exact} */
export function _roll(dice, name, rolled, random) {
  return _isSupplied(rolled, name) ? _supplied(rolled, name) : _total(dice, random);
}

/** @type {(dice: _Dice, name: string, rolled: Rolled, random: Random) => Exact} */
export function _rollPercent(dice, name, rolled, random) {
  return _isSupplied(rolled, name) ? _suppliedPercent(rolled, name) : _total(dice, random);
}

/** @type {(code: _Code, sides: number, name: string, rolled: Rolled, random: Random) => Whole} */
export function _rollCode(code, sides, name, rolled, random) {
  if (_isSupplied(rolled, name)) return _supplied(rolled, name);
  if (code.dice < 1) return _max(code.pips, 0);
  _checkNumberOfDice(code.dice);
  if (code.dice > _LITTLE_WORK) _spend(Number(code.dice));
  let total = code.pips;
  for (let die = 0; die < code.dice; die++) total = _add(total, _throw(1, sides, random));
  return total;
}

// `3 times mild`, or `6 times 4d6kh3`, where each total counts as one die.
/** @type {(number: Whole, dice: _Dice) => _Dice} */
export function _several(number, dice) {
  const [die] = dice.terms;
  const isOne = dice.terms.length === 1 && !dice.modifier && die.number === 1 && die.times === 1;
  const isOneFace = isOne && die.explodes === die.compounds && !die.drop;
  const term = isOneFace ? { ...die, number, keep: 0 } : _term(number, 1, { each: dice });
  return _checked(new _Dice([term]));
}
