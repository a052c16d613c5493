// The D6 `move` as a programmer would write it for speed: the yardstick for the generated one.
//
// It takes inputs in their JSON form, checks the same things and gives the same outputs. Whatever
// depends only on speed and terrain is worked out once, and distances are doubles.

export class Refused extends Error {}

const LEVELS = ["Very Easy", "Easy", "Moderate", "Difficult", "Very Difficult", "Heroic"];
const LOWEST = [1, 6, 11, 16, 21, 31];
const HIGHEST = [5, 10, 15, 20, 30, null];

/** @typedef {[mustRoll: boolean, shift: number, isAction: boolean]} Handling */

/** @type {(step: number, moves: number, easy: Handling, hard: Handling) => any} */
function speedOf(step, moves, easy, hard) {
  const checks = new Map();
  LEVELS.forEach((terrain, rank) => {
    const [mustRoll, shift, isAction] = rank > 2 ? hard : easy;
    const level = Math.min(rank + shift, LEVELS.length - 1);
    const extra = 10 * (rank + shift - level);
    const [lowest, highest] = [LOWEST[level], HIGHEST[level]];
    checks.set(terrain, { mustRoll, isAction, level: LEVELS[level], extra, lowest, highest });
  });
  return { step, moves, checks };
}

export const SPEEDS = new Map([
  ["Stopped", speedOf(0, 0, [false, 0, false], [false, 0, false])],
  ["Cautious", speedOf(1, 0.5, [false, 0, false], [true, -1, true])],
  ["Cruising", speedOf(2, 1, [false, 0, true], [true, 0, true])],
  ["High Speed", speedOf(3, 2, [true, 0, true], [true, 1, true])],
  ["All-Out", speedOf(4, 4, [true, 1, true], [true, 2, true])],
]);

export const STUNTS = new Map([
  ["Bootlegger Turn", [6, 15]],
  ["Extreme Climb or Dive", [6, Infinity]],
  ["Extreme Turn", [6, 15]],
  ["Jump", [5, 20]],
  ["Loop", [15, Infinity]],
  ["Rotate", [5, Infinity]],
]);

export const FAILURES = [
  { most: 0, outcome: "Success", share: 1, now: "0D", next: "0D" },
  { most: 3, outcome: "Slight Slip", share: 1, now: "1D", next: "0D" },
  { most: 6, outcome: "Slip", share: 0.5, now: "3D", next: "1D" },
  { most: 10, outcome: "Spin", share: 0.25, now: "0D", next: "0D" },
  { most: 15, outcome: "Minor Collision", share: null, now: "0D", next: "0D" },
  { most: 20, outcome: "Collision", share: null, now: "0D", next: "0D" },
  { most: Infinity, outcome: "Major Collision", share: null, now: "0D", next: "0D" },
];
const BY_MISS = Array.from({ length: 22 }, (_, miss) => FAILURES.filter((f) => miss <= f.most)[0]);

const INPUTS = new Set([
  ...["speed", "terrain", "move", "skill", "maneuverability", "number", "maneuver"],
  ...["other_actions", "penalty", "previous", "wanted", "obstacle", "stunt"],
]);

/** @type {(text: any, name: string) => { dice: number, pips: number }} */
export function readCode(text, name) {
  if (typeof text === "string" && text[1] === "D") {
    const dice = text.charCodeAt(0) - 48;
    const pips = text.length === 2 ? 0 : text.length === 4 ? text.charCodeAt(3) - 48 : -1;
    const isPlain = dice >= 0 && dice <= 9 && pips >= 0 && pips <= 9;
    if (isPlain && (text.length === 2 || text[2] === "+")) return { dice, pips };
  }
  const found = /^(-?\d+)D([+-]\d+)?$/.exec(text);
  if (!found) throw new Refused(`${name} must be a die code, not ${text}.`);
  return { dice: Number(found[1]), pips: Number(found[2] ?? 0) };
}

/** @type {(dice: number, pips: number) => string} */
export function pilotDice(dice, pips) {
  if (dice < 0 || (dice === 0 && pips <= 0)) return "0D";
  return pips ? `${dice}D${pips > 0 ? "+" : ""}${pips}` : `${dice}D`;
}

/** @type {(inputs: any, options?: any) => object} */
export function move(inputs, options = {}) {
  for (const name in inputs) if (!INPUTS.has(name)) throw new Refused(`No input ${name}.`);
  for (const name in options) {
    if (name !== "rolled" && name !== "random") throw new Refused(`No option ${name}.`);
  }
  const { rolled, random = Math.random } = options;
  for (const name in rolled) if (name !== "total") throw new Refused(`No roll ${name}.`);
  const { move, number = null, maneuver = 0, other_actions = 0, previous = null } = inputs;
  const { wanted = null, obstacle = true, stunt = null } = inputs;

  const speed = SPEEDS.get(inputs.speed);
  if (!speed) throw new Refused(`${inputs.speed} is no speed.`);
  const check = speed.checks.get(inputs.terrain);
  if (!check) throw new Refused(`${inputs.terrain} is no terrain.`);
  if (!Number.isFinite(move) || move < 0) throw new Refused("move must be 0 m or more.");
  const skill = readCode(inputs.skill, "skill");
  const bonus = readCode(inputs.maneuverability ?? "0D", "maneuverability");
  const penalty = readCode(inputs.penalty ?? "0D", "penalty");
  if ((penalty.dice || penalty.pips) < 0) throw new Refused("penalty must be 0D or more.");
  if (number !== null && !Number.isSafeInteger(number)) throw new Refused("number must be whole.");
  if (!Number.isSafeInteger(maneuver) || maneuver < 0) throw new Refused("maneuver is 0 or more.");
  if (!Number.isSafeInteger(other_actions) || other_actions < 0) {
    throw new Refused("other_actions must be 0 or more.");
  }
  if (typeof obstacle !== "boolean") throw new Refused("obstacle must be true or false.");

  if (other_actions && speed.step === 4) throw new Refused("All-Out allows no other action.");
  if (previous !== null && !(Math.abs(speed.step - SPEEDS.get(previous)?.step) <= 1)) {
    throw new Refused(`${previous} to ${inputs.speed} takes more than a round.`);
  }
  let length = move * speed.moves;
  if (wanted !== null) {
    if (typeof wanted !== "number" || !(wanted <= length && length <= 2 * wanted)) {
      throw new Refused(`${inputs.speed} covers half to all of its distance, not ${wanted} m.`);
    }
    length = wanted;
  }
  if (stunt !== null) {
    const modifiers = STUNTS.get(stunt);
    if (!modifiers || maneuver < modifiers[0] || maneuver > modifiers[1]) {
      throw new Refused(`${stunt} cannot have a modifier of ${maneuver}.`);
    }
    if (stunt === "Rotate" && speed.step > 2) throw new Refused("Rotate needs Cruising or slower.");
    if (stunt === "Bootlegger Turn") length /= 2;
  }
  if (number !== null && (number < check.lowest || number > (check.highest ?? Infinity))) {
    throw new Refused(`${check.level} cannot have the number ${number}.`);
  }

  let target = null;
  let pilot_dice = null;
  let total = null;
  let missed_by = 0;
  if (check.mustRoll || maneuver) {
    target = (number ?? check.highest ?? check.lowest) + check.extra + maneuver;
    const dice = skill.dice + bonus.dice - other_actions - penalty.dice;
    const pips = skill.pips + bonus.pips - penalty.pips;
    pilot_dice = pilotDice(dice, pips);
    total = rolled?.total;
    if (total === undefined) {
      total = pilot_dice === "0D" ? 0 : pips;
      for (let die = 0; die < dice; die++) total += 1 + Math.floor(random() * 6);
    } else if (!Number.isSafeInteger(total)) throw new Refused("total must be a whole number.");
    missed_by = Math.max(target - total, 0);
  }
  let failure = BY_MISS[Math.min(missed_by, 21)];
  if (failure === FAILURES[4] && !obstacle) failure = FAILURES[3];
  return {
    level: check.level,
    target,
    pilot_dice,
    total,
    missed_by,
    outcome: failure.outcome,
    distance: failure.share === null ? null : length * failure.share,
    penalty_now: failure.now,
    penalty_next: failure.next,
    loses_next_move: failure === FAILURES[3],
    is_action: check.isAction || maneuver > 0,
  };
}
