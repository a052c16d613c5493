// Writes values, and fills in sentence templates. `trace_renderer.py` is its counterpart.

import { _asTold, _name } from "../../../codegen/javascript/runtime/records.js";
import { _capitalised } from "../../../codegen/javascript/runtime/story.js";
import { _grouped } from "../../../codegen/javascript/runtime/texts.js";
import { _written } from "../../../codegen/javascript/runtime/writing.js";

/** @import { Place, Read, Template, Value } from "./game.js" */

const MOST_REASONS = 12;

export const capitalised = _capitalised;

// `a, b and c`, cut short after `most` items.
/** @type {(items: string[], most?: number) => string} */
export function listing(items, most = Infinity) {
  const more = items.length - most;
  if (more > 0) return listing([...items.slice(0, most), `${more.toLocaleString("en")} more`]);
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** @type {(number: number, noun: string) => string} */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @type {(value: Value, unit?: string) => string} */
export function inWords(value, unit) {
  return _written(_asTold(value), unit) || "“”";
}

/** @type {(record: Value) => string} */
export function nameOf(record) {
  return _name(_asTold(record));
}

/** @type {(value: Value, how: Read) => string} */
function styled(value, { unit, style }) {
  if (style === "quoted" && value !== null) return `“${value}”`;
  const text = inWords(value, unit);
  if (style === "signed") return text.replace(Array.isArray(value) ? /-/g : /^-/, "−");
  if (style !== "worded" || value === null) return text;
  if (Array.isArray(value)) return listInWords(value, unit);
  return /\.\.|\+$/.test(text) ? rangeInWords(value, unit) : text;
}

// Members and records that repeat are counted. `plain_value` in `prose/terms.py` does the same.
/** @type {(items: Value[], unit?: string) => string} */
export function listInWords(items, unit) {
  /** @type {{ text: string, count: number }[]} */
  const runs = [];
  for (const item of items) {
    const [text, last] = [itemInWords(item, unit), runs.at(-1)];
    if (last?.text === text && (item?._steps || item?._form)) last.count += 1;
    else runs.push({ text, count: 1 });
  }
  const said = runs.map(({ text, count: n }) => (n > 1 ? `${_grouped(`${n}`)} × ${text}` : text));
  return listing(said) || "nothing";
}

/** @type {(item: Value, unit?: string) => string} */
function itemInWords(item, unit) {
  if (typeof item === "string") return `“${item}”`;
  if (item?._steps) return inWords(item);
  if (item?.gaps && !item._form) return rangeInWords(item, unit);
  const text = inWords(item, unit).replace(/^-/, "−");
  return typeof item !== "object" || item?._isFraction ? _grouped(text) : text;
}

// The counterpart of `write_range` in `model/writing.py`.
/** @type {(range: Value, unit?: string) => string} */
function rangeInWords({ low: from, high: to, excludesLow, excludesHigh }, unit) {
  const [low, high] = [_written(from, unit), _written(to, unit)];
  if (from === null && to === null) return "anything";
  if (from === null) return excludesHigh ? `less than ${high}` : `${high} or less`;
  if (to === null) return excludesLow ? `more than ${low}` : `${low} or more`;
  if (excludesLow) return `more than ${low} ${excludesHigh ? "but less than" : "up to"} ${high}`;
  if (excludesHigh) return `${low} up to just under ${high}`;
  return low === high ? low : `${low} to ${high}`;
}

/**
 * @param {{ templates: Template[], facts: Record<string, Value>, use(at: Place): void }} listener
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
    if ("Kept" in part) {
      facts.kept = fill(part.Kept[0]);
      return "";
    }
    reasons.push(fill(part.Reason[0]));
    facts.reasons = listing(reasons, MOST_REASONS);
    return "";
  };
  facts.reasons = "";
  return fill(index);
}
