// Times a party's fight under Node. `../party.py` sends the engine and the size of the mob as JSON,
// and reads back the seconds that one fight takes each contender.

import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import * as byHand from "./party_by_hand.mjs";
import { addressOf, medians } from "./timing.mjs";

/** @type {{ source: string, rats: number, fights: number }} */
const { source, rats, fights } = JSON.parse(readFileSync(0, "utf8"));
const generated = await import(addressOf(source));

/** @param {any} engine */
function played({ battle }) {
  let state = rats;
  // Park and Miller's generator, since `Math.random` takes no seed.
  const random = () => {
    state = (state * 16807) % 2147483647;
    return state / 2147483647;
  };
  return Array.from({ length: fights }, () => {
    const { won, rounds } = battle({ rats }, { random });
    return [won, rounds];
  });
}

deepStrictEqual(played(generated), played(byHand));
const contenders = { generated: () => played(generated), byHand: () => played(byHand) };
console.log(JSON.stringify(await medians(contenders, fights)));
