// Writes values, and fills in sentence templates. `trace_renderer.py` is its counterpart.

import { _written } from "../../../codegen/javascript/runtime/writing.js";

/** @import { Place, Read, Template, Value } from "./game.js" */

/** @type {(text: string) => string} */
export function capitalised(text) {
  return text.replace(/^./u, (letter) => letter.toUpperCase());
}

/** @type {(items: string[]) => string} */
export function listing(items) {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** @type {(number: number, noun: string) => string} */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @type {(value: Value, unit?: string) => string} */
export function inWords(value, unit) {
  return _written(value, unit) || "“”";
}

/** @type {(value: Value, how: Read) => string} */
function styled(value, { unit, style }) {
  if (style === "quoted" && value !== null) return `“${value}”`;
  if (style === "signed") return inWords(value, unit).replace(/^-/, "−");
  if (style !== "counted" || !value?.length) return inWords(value, unit);
  /** @type {[string, number][]} */
  const runs = [];
  for (const text of value.map((/** @type {Value} */ item) => inWords(item))) {
    if (runs.at(-1)?.[0] === text) runs[runs.length - 1][1] += 1;
    else runs.push([text, 1]);
  }
  return listing(runs.map(([text, n]) => (n > 1 ? `${n.toLocaleString("en")} × ${text}` : text)));
}

/**
 * @param {{ templates: Template[], facts: Record<string, Value>, use(place: Place): void }} listener
 * @param {number} index
 * @param {Value[]} operands
 */
export function render(listener, index, operands) {
  const { templates, facts } = listener;
  /** @type {string[]} */
  const reasons = [];
  /** @type {(part: Read) => Value} */
  const read = ({ read: [source, ...names] }) => {
    const value = typeof source === "number" ? operands[source] : facts[source];
    return names.reduce((owner, name) => owner?.[name], value) ?? null;
  };
  /** @type {(at: number) => string} */
  const fill = (at) => {
    const part = templates[at];
    if (typeof part === "string") return part;
    if (Array.isArray(part)) return part.map(fill).join("");
    if ("read" in part) {
      const value = read(part);
      if (part.table && value) listener.use({ table: part.table, row: value._rank });
      return styled(value, part);
    }
    if ("If" in part) {
      const [test, yes, no] = part.If;
      return fill(read(/** @type {Read} */ (templates[test])) ? yes : no);
    }
    if ("IfSame" in part) {
      const [left, right, yes, no] = part.IfSame;
      return fill(fill(left) === fill(right) ? yes : no);
    }
    if ("ByRow" in part) return fill(part.ByRow[operands[1]]);
    if ("Joined" in part) {
      const [lead, parts] = part.Joined;
      const text = /** @type {number[]} */ (templates[parts]).map(fill).filter(Boolean).join(", ");
      return text && fill(lead) + text;
    }
    reasons.push(fill(part.Reason[0]));
    facts.reasons = listing(reasons);
    return "";
  };
  facts.reasons = "";
  return fill(index);
}
