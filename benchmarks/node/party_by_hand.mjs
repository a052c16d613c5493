// The fight of `../party.rules` as a plain script: one party, one mob, and no checks.

/** @typedef {{ hp: number, armour: number, toHit: number, sides: number, bonus: number }} Fighter */

/** @type {(...figures: number[]) => Fighter} */
const fighter = (hp, armour, toHit, sides, bonus) => ({ hp, armour, toHit, sides, bonus });

/** @param {Fighter[]} side */
const standing = (side) => side.filter((each) => each.hp > 0);

/** @type {(inputs: { rats: number }, options: { random: () => number }) => object} */
export function battle({ rats }, { random }) {
  /** @param {number} sides */
  const roll = (sides) => 1 + Math.floor(random() * sides);
  /** @type {(attacker: Fighter, defender: Fighter) => void} */
  const attack = (attacker, defender) => {
    if (roll(20) + attacker.toHit < defender.armour) return;
    defender.hp = Math.max(defender.hp - roll(attacker.sides) - attacker.bonus, 0);
  };
  const party = [fighter(14, 17, 5, 8, 3), fighter(11, 14, 5, 6, 3), fighter(8, 12, 4, 10, 0)];
  party.push(fighter(10, 16, 4, 6, 2));
  const foes = Array.from({ length: rats }, () => fighter(7, 13, 4, 6, 1));
  let rounds = 0;
  while (standing(party).length && standing(foes).length) {
    rounds += 1;
    for (const hero of party) {
      const targets = hero.hp > 0 ? standing(foes) : [];
      if (targets.length)
        attack(
          hero,
          targets.reduce((a, b) => (b.hp < a.hp ? b : a)),
        );
    }
    for (const foe of foes) {
      const targets = foe.hp > 0 ? standing(party) : [];
      if (targets.length) attack(foe, targets[roll(targets.length) - 1]);
    }
  }
  return { won: !standing(foes).length, rounds };
}
