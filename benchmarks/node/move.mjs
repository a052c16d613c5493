// Times the D6 `move` under Node. `../move_in_node.py` sends the engine, the calls and zen-engine's
// graph as JSON, and reads back the seconds that one call takes each contender.

import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { ZenEngine } from "@gorules/zen-engine";
import * as byHand from "./move_by_hand.mjs";
import * as jsonRules from "./move_in_json_rules.mjs";
import { addressOf, medians } from "./timing.mjs";

/** @type {{ source: string, graph: object, calls: any[] }} */
const { source, graph, calls } = JSON.parse(readFileSync(0, "utf8"));

const address = addressOf(source);
const start = performance.now();
const generated = await import(address);
const first = calls.find((call) => call.isAllowed);
generated.move(first.inputs, first.options);
const firstCall = (performance.now() - start) / 1e3;

const decision = new ZenEngine().createDecision(graph);

/** @type {(engine: any, call: any) => any} */
function answer(engine, { inputs, options }) {
  try {
    return engine.move(inputs, options);
  } catch (error) {
    if (error instanceof engine.Refused) return "refused";
    throw error;
  }
}

// The graph gives a code as its dice and pips, and leaves out what is null.
/** @type {(context: object, outputs: string[]) => Promise<unknown>} */
async function answerOfZen(context, outputs) {
  const { result } = await decision.evaluate(context);
  /** @param {unknown} value */
  const written = (value) =>
    Array.isArray(value) ? byHand.pilotDice(value[0], value[1]) : (value ?? null);
  if (!result.allowed) return "refused";
  return Object.fromEntries(outputs.map((name) => [name, written(result[name])]));
}

for (const call of calls) {
  const ours = answer(generated, call);
  deepStrictEqual(answer(byHand, call), ours);
  deepStrictEqual(await jsonRules.move(call.context), ours);
  deepStrictEqual(await answerOfZen(call.context, Object.keys(ours)), ours);
}

const allowed = calls.filter((call) => call.isAllowed);
// Results are kept, so that the optimiser cannot leave out the work of making them.
const kept = [];
/** @type {Record<string, () => unknown>} */
const contenders = {
  generated() {
    for (let n = 0; n < allowed.length; n++) {
      kept[n] = generated.move(allowed[n].inputs, allowed[n].options);
    }
  },
  byHand() {
    for (let n = 0; n < allowed.length; n++) {
      kept[n] = byHand.move(allowed[n].inputs, allowed[n].options);
    }
  },
  async zen() {
    for (const call of allowed) await decision.evaluate(call.context);
  },
  async zenAtOnce() {
    await Promise.all(allowed.map((call) => decision.evaluate(call.context)));
  },
  async jsonRules() {
    for (const call of allowed) await jsonRules.move(call.context);
  },
};

const times = await medians(contenders, allowed.length);
console.log(JSON.stringify({ ...times, firstCall, node: process.version }));
