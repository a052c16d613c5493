// The D6 `move` in json-rules-engine. It has conditions but no arithmetic, so its rules decide the
// refusals and the outcome, and facts work out the figures from the hand-written version's tables.
// It takes the types of its inputs on trust.

import { Engine } from "json-rules-engine";
import { FAILURES, pilotDice, SPEEDS, STUNTS } from "./move_by_hand.mjs";

/** @param {any} call */
function figures(call) {
  const { skill, maneuverability, penalty, maneuver, stunt } = call;
  const speed = SPEEDS.get(call.speed);
  const check = speed.checks.get(call.terrain);
  const rolls = check.mustRoll || maneuver > 0;
  const number = call.number ?? check.highest ?? check.lowest;
  const target = rolls ? number + check.extra + maneuver : null;
  const dice = skill.dice + maneuverability.dice - call.other_actions - penalty.dice;
  const full = call.move * speed.moves;
  const [least, most] = STUNTS.get(stunt) ?? [0, Infinity];
  return {
    check,
    target,
    pilot_dice: rolls ? pilotDice(dice, skill.pips + maneuverability.pips - penalty.pips) : null,
    total: rolls ? call.rolled.total : null,
    length: (call.wanted ?? full) / (stunt === "Bootlegger Turn" ? 2 : 1),
    missedBy: rolls ? Math.max(target - call.rolled.total, 0) : 0,
    change: Math.abs(speed.step - (SPEEDS.get(call.previous) ?? speed).step),
    share: call.wanted === null || call.wanted === full ? 1 : call.wanted / full,
    numberFits: number >= check.lowest && number <= (check.highest ?? Infinity),
    stuntFits: maneuver >= least && maneuver <= most,
  };
}

/** @type {(fact: string, operator: string, value: unknown) => any} */
const test = (fact, operator, value) => ({ fact, operator, value });

const REFUSALS = [
  { all: [test("speed", "equal", "All-Out"), test("other_actions", "greaterThan", 0)] },
  { all: [test("stunt", "equal", "Rotate"), test("speed", "in", ["High Speed", "All-Out"])] },
  test("change", "greaterThan", 1),
  test("share", "lessThan", 0.5),
  test("share", "greaterThan", 1),
  test("numberFits", "equal", false),
  test("stuntFits", "equal", false),
];

const engine = new Engine([{ conditions: { any: REFUSALS }, event: { type: "refused" } }]);
FAILURES.forEach((failure, row) => {
  const all = [test("missedBy", "greaterThan", FAILURES[row - 1]?.most ?? -1)];
  if (failure.most < Infinity) all.push(test("missedBy", "lessThanInclusive", failure.most));
  engine.addRule({ conditions: { all }, event: { type: "outcome", params: { row } } });
});

/** @param {any} call */
export async function move(call) {
  const found = figures(call);
  const { speed, stunt, other_actions } = call;
  const { missedBy, change, share, numberFits, stuntFits } = found;
  const facts = { speed, stunt, other_actions, missedBy, change, share, numberFits, stuntFits };
  const { events } = await engine.run(facts);
  if (events.some((event) => event.type === "refused")) return "refused";
  const row = events[0].params?.row;
  const failure = FAILURES[row === 4 && !call.obstacle ? 3 : row];
  return {
    level: found.check.level,
    target: found.target,
    pilot_dice: found.pilot_dice,
    total: found.total,
    missed_by: missedBy,
    outcome: failure.outcome,
    distance: failure.share === null ? null : found.length * failure.share,
    penalty_now: failure.now,
    penalty_next: failure.next,
    loses_next_move: failure.outcome === "Spin",
    is_action: found.check.isAction || call.maneuver > 0,
  };
}
