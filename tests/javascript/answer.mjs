// Puts calls to engines. It reads them as JSON from its input, and prints what each came to.

import { readFileSync } from "node:fs";

/** @typedef {{ chosen: object, replies?: (number | { given: unknown })[] }} Decided */
/**
 * @typedef {{ name: string, inputs: object, rolled: object, shares: number[], decided?: Decided }
 *   & { isResult: boolean }} Call
 */

// The options of a rule that decides. A reply is the place of an option, or else what is `given`.
/** @type {(decided: Decided, asked: unknown[]) => object} */
function deciding({ chosen, replies }, asked) {
  /** @type {(name: string, options: unknown[], usual: unknown, known: object) => unknown} */
  const chooser = (name, options, usual, known) => {
    const reply = replies?.[asked.length] ?? 0;
    asked.push([name, options, usual, Object.entries(known)]);
    return typeof reply === "number" ? options[reply] : reply.given;
  };
  return replies ? { chosen, chooser } : { chosen };
}

/** @typedef {{ unrolled: number[], unheard: number[], asText: string }} Trial */

/** @type {(engine: any, call: Call, trial: Trial) => object} */
function answer(engine, { name, inputs, rolled, shares, decided, isResult }, trial) {
  const { unrolled, unheard, asText } = trial;
  let throws = 0;
  /** @type {unknown[]} */
  const told = [];
  /** @type {unknown[]} */
  const asked = [];
  engine._listen?.((/** @type {number} */ event, /** @type {unknown[]} */ ...operands) => {
    if (unheard.includes(event)) return;
    const shown = operands.map((value) => engine._data(value));
    told.push([event, ...shown.slice(unrolled.includes(event) ? 1 : 0)]);
  });
  try {
    const dice = { rolled, random: () => shares[throws++] ?? 0 };
    const value = engine[name](inputs, { ...dice, ...(decided && deciding(decided, asked)) });
    if (!isResult) return { value, throws, told, asked };
    const story = Object.keys(value).includes("story") ? null : (value.story ?? null);
    return { value, texts: engine[asText](value), story, throws, told, asked };
  } catch (error) {
    if (!(error instanceof engine.Refused)) return { crashed: String(Object(error).stack) };
    return { refused: Object(error).message, throws, told, asked };
  }
}

// JSON would hide these, and they must not pass for the values that they resemble.
/** @type {(key: string, value: unknown) => unknown} */
function unmasked(_, value) {
  if (typeof value === "bigint") return { bigint: String(value) };
  if (Object.is(value, -0)) return "-0";
  const isLost = value === undefined || (typeof value === "number" && !Number.isFinite(value));
  return isLost ? String(value) : value;
}

/** @type {(source: string, isModule: boolean) => Promise<any>} */
async function load(source, isModule) {
  if (!isModule) return new Function(source)();
  return import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
}

const found = [];
for (const { source, isModule, calls, data, ...trial } of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    const engine = await load(source, isModule);
    found.push({
      answers: calls.map((/** @type {Call} */ call) => answer(engine, call, trial)),
      data: data.map((/** @type {string} */ name) => engine[name]),
    });
  } catch (error) {
    found.push({ crashed: String(error) });
  }
}
console.log(JSON.stringify(found, unmasked));
