// Loops: real dice for a roll that comes again, and the values of `for`.

import { _commaParts } from "./notation.js";
import { _listed, _ownParts, _unbracketed } from "./reading.js";

/** @import { _Member } from "./members.js" */
/** @import { Rolled } from "./rolling.js" */

// One value is a list of one. For a pool or a hand, so is one list of faces or cards.
/** @type {(given: unknown, isPool: boolean) => unknown[]} */
export function _throws(given, isPool) {
  if (typeof given === "string") {
    if (isPool) return given.match(/\[[^[\]]*\]/g) ?? [given];
    return _unbracketed(given) ? _commaParts(_unbracketed(given)) : [];
  }
  const throws = _listed(given);
  const isNested = throws.some((each) => typeof each !== "string" && Object(each)[Symbol.iterator]);
  return isPool && throws.length && !isNested ? [throws] : throws;
}

// The real dice, with a queue for each of these rolls, which the call may make many times. A queue
// has its next throw last.
/** @type {(rolled: Rolled, totals: string[], pools?: string[]) => Rolled} */
export function _queued(rolled, totals, pools = []) {
  if (!rolled) return null;
  const own = _ownParts(rolled);
  for (const name of [...totals, ...pools]) {
    if (own[name] === undefined) continue;
    own[name] = { _queue: _throws(own[name], pools.includes(name)).reverse() };
  }
  return own;
}

/** @type {(low: _Member, high: _Member) => _Member[]} */
export function _stepsFrom(low, high) {
  return low._steps.slice(low._rank, high._rank + 1);
}
