// Results in the words of the sheets.

import { Refused } from "./values.js";
import { _written } from "./writing.js";

/** @typedef {Record<string, string>} Units the unit of each output that has one */

// Its constructor hands back what it is given, so that a subclass adds its fields to that.
export class _Given {
  /** @param {object} data */
  constructor(data) {
    // biome-ignore lint/correctness/noConstructorReturn: that is all that it is for
    return data;
  }
}

// A result stays plain data, and private fields keep its exact values beside their JSON forms.
export class _Result extends _Given {
  #exact;
  #units;

  /** @param {object} data @param {object} exact @param {Units} units */
  constructor(data, exact, units) {
    super(data);
    this.#exact = exact;
    this.#units = units;
  }

  /** @param {object} result */
  static asText(result) {
    if (#exact in Object(result)) {
      const own = /** @type {_Result} */ (result);
      return Object.fromEntries(_texts(own.#exact, own.#units, ""));
    }
    throw new Refused("as_text takes the very result that a rule or a table gave, and no copy.");
  }
}

// A written number with its thousands marked.
/** @type {(figure: string) => string} */
export function _grouped(figure) {
  return figure.replace(/(?<![\d.,/])[1-9]\d{3,}(?![\d/])/g, (n) => BigInt(n).toLocaleString("en"));
}

/** @type {(answer: object, units: Units, prefix: string) => string[][]} */
export function _texts(answer, units, prefix) {
  return Object.entries(answer).flatMap(([part, value]) => {
    const name = prefix + part;
    if (value && Object.getPrototypeOf(value) === Object.prototype) {
      return _texts(value, units, `${name}.`);
    }
    const text = _written(value, Object.hasOwn(units, name) ? units[name] : "");
    const isNumber = typeof value === "number" || typeof value === "bigint" || value?._isFraction;
    return [[name, isNumber ? _grouped(text) : text]];
  });
}
