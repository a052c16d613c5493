// Plays calls as the screen does. It reads them as JSON from its input, and prints the steps and
// the story of each.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** @typedef {{ name: string, inputs: object, shares: number[], typed: number[] }} Call */

const { play } = await import(pathToFileURL(process.argv[2]).href);
const { source, game, calls } = JSON.parse(readFileSync(0, "utf8"));
const engine = new Function(source)();

const told = calls.map((/** @type {Call} */ { name, inputs, shares, typed }) => {
  const random = () => shares.shift();
  const form = { title: "", export: name, fields: [], shows: [], tells: true };
  const { lines, story } = play({ game, engine, random }, form, inputs, typed, false);
  return { lines, story };
});
console.log(JSON.stringify(told));
