// Keeps a play that waits for real dice or a decision, so that a reload finds it as it stood.

/** @import { Deciding, Progress } from "../game.js" */

/**
 * Each step of `trail` has the number of faces and of decisions so far, and whether each is asked.
 * @typedef {{ typed: number[], deciding?: Deciding, trail: [number, number, boolean, boolean][] }} Flat
 */

/** @type {(progress: Progress) => Flat} */
export function flattened(progress) {
  /** @type {Flat["trail"]} */
  const trail = [];
  /** @type {Progress | undefined} */
  let step = progress;
  for (; step; step = step.before) {
    const { typed, asks, deciding } = step;
    trail.push([typed.length, deciding?.made.length ?? 0, asks, Boolean(deciding?.asks)]);
  }
  return { typed: progress.typed, deciding: progress.deciding, trail };
}

/** @type {(flat: Flat) => Progress | undefined} */
export function unflattened({ typed, deciding, trail }) {
  /** @type {Progress | undefined} */
  let before;
  for (const [faces, made, asks, decides] of trail.toReversed()) {
    const own = deciding && { ...deciding, made: deciding.made.slice(0, made), asks: decides };
    before = { typed: typed.slice(0, faces), asks, deciding: own, before };
  }
  return before;
}
