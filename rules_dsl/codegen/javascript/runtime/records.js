// Records, and reading them and lists as inputs.

import { _copies, _roomFor } from "./items.js";
import { _memberKey, _withNamesWhole } from "./members.js";
import { _commaParts, _folded } from "./notation.js";
import { _meansNone, _notAllowed, _oneOf, _ownParts } from "./reading.js";
import { _ALIAS, _equal, _Range, Refused } from "./values.js";
import { _data, _frozen, _json, _written } from "./writing.js";

/** @import { Whole } from "./arithmetic.js" */
/** @typedef {Record<string, any>} Cells */

// A stat block. Its cells are its properties, after the name of its preset or null.
export class _Record {
  #kind;
  /** @type {[unknown, unknown] | undefined} */
  #formed; // the last `large`, and the form that it gave

  /** @param {_RecordKind} kind @param {string | null} preset @param {Cells} cells */
  constructor(kind, preset, cells) {
    this.#kind = kind;
    this._preset = preset;
    Object.assign(this, cells);
  }

  get _kind() {
    return this.#kind;
  }

  /** @returns {{ name: string, start: _Record } | undefined} */
  get _alias() {
    const alias = Object(this)[_ALIAS];
    return alias?.isTold ? alias : undefined;
  }

  /** @param {Cells} changes */
  _with(changes) {
    return Object.assign(new _Record(this.#kind, this._preset, this), changes);
  }

  /** @param {(whole: Whole) => Whole} large */
  _form(large) {
    if (this.#formed?.[0] === large) return this.#formed[1];
    /** @type {Cells[]} */
    const [own, form] = [this, {}];
    form[this.#kind._name] = this._preset;
    for (const [name] of this.#kind._columns) form[name] = _frozen(_json(own[name], large));
    this.#formed = [large, Object.freeze(form)];
    return form;
  }

  // `Brute (HP 20)`: the name, and the cells that are not the usual ones.
  _write() {
    const preset = this._alias?.start ?? this.#kind._presets.get(this._preset);
    /** @type {Cells[]} */
    const [own, usual] = [this, preset ?? Object.create(null)];
    const changes = this.#kind._columns
      .filter(([name]) => !_equal(own[name], usual[name] ?? null))
      .map(([name, header, unit]) => `${header} ${_written(own[name], unit)}`);
    const name = this._alias?.name ?? this._preset ?? this.#kind._name;
    return changes.length ? `${name} (${changes.join(", ")})` : name;
  }
}

/** @type {(record: _Record) => string} */
export function _name(record) {
  return record._alias?.name ?? record._preset ?? record._kind._name.replaceAll("_", " ");
}

// The value to write in a story or on a screen, where a record goes by its alias.
/** @type {(value: any) => any} */
export function _asTold(value) {
  if (Array.isArray(value)) return value.map(_asTold);
  return value?.[_ALIAS] ? value._with({ [_ALIAS]: { ...value[_ALIAS], isTold: true } }) : value;
}

// A column has a name, a header and perhaps a unit. `check` reads and checks a caller's cells.
export class _RecordKind {
  /** @param {string} name @param {string[][]} columns @param {(cells: Cells) => Cells} check */
  constructor(name, columns, check) {
    this._name = name;
    this._columns = columns;
    this._check = check;
    /** @type {Map<unknown, _Record>} */
    this._presets = new Map();
  }

  /** @param {Cells} cells */
  _new(cells) {
    return new _Record(this, null, cells);
  }

  /** @param {string} name @param {Cells} cells */
  _preset(name, cells) {
    this._presets.set(name, new _Record(this, name, cells));
    return this._presets.get(name);
  }
}

/** @type {(kind: _RecordKind) => object} */
export function _presetData(kind) {
  const presets = [...kind._presets].map(([name, preset]) => [name, _data(preset)]);
  return Object.freeze(Object.fromEntries(presets));
}

/** @type {(given: unknown, kind: _RecordKind) => _Record | undefined} */
export function _findPreset(given, kind) {
  if (kind._presets.has(given)) return kind._presets.get(given);
  if (!["string", "number", "bigint"].includes(typeof given)) return undefined;
  const key = _memberKey(String(given));
  return [...kind._presets.values()].find((preset) => _memberKey(String(preset._preset)) === key);
}

// The column whose header this text starts with, and the rest of the text.
/** @type {(text: string, kind: _RecordKind) => string[] | undefined} */
export function _headedCell(text, kind) {
  const [found] = kind._columns
    .filter(([, header]) => _folded(text.slice(0, header.length + 1)) === `${_folded(header)} `)
    .sort(([, one], [, other]) => other.length - one.length);
  return found && [found[0], text.slice(found[1].length + 1)];
}

// The written form, taken apart: `Brute`, or `Brute (HP 20, AC 12)`.
/** @type {(given: string, kind: _RecordKind) => Cells} */
export function _recordParts(given, kind) {
  const text = given.trim();
  let start = text.endsWith(")") && !_findPreset(text, kind) ? text.indexOf("(", 1) : -1;
  while (start > 0 && !_headedCell(text.slice(start + 1), kind)) {
    start = text.indexOf("(", start + 1);
  }
  const preset = start < 0 ? text : text.slice(0, start).trim();
  const parts = _ownParts({ [kind._name]: preset === kind._name ? null : preset });
  let column = "";
  for (const piece of start < 0 ? [] : _commaParts(text.slice(start + 1, -1))) {
    const [headed, cell] = _headedCell(piece.trimStart(), kind) ?? [];
    column = headed ?? column;
    parts[column] = cell ?? `${parts[column]},${piece}`;
  }
  return parts;
}

/** @type {(given: any, form: any) => boolean} */
export function _sameData(given, form) {
  if (!given || !form || typeof given !== "object" || typeof form !== "object") {
    return given === form;
  }
  const names = Object.keys(form);
  const isAlike = Array.isArray(given) === Array.isArray(form);
  const isAsLong = Object.keys(given).length === names.length;
  return isAlike && isAsLong && names.every((name) => _sameData(given[name], form[name]));
}

/** @type {(given: any, name: string, kind: _RecordKind) => _Record} */
export function _readRecord(given, name, kind) {
  if (given instanceof _Record) return given;
  let parts = typeof given === "string" ? _recordParts(given, kind) : { [kind._name]: given };
  const isObject = given !== null && typeof given === "object" && !given[Symbol.iterator];
  if (isObject) parts = _ownParts(given);
  const columns = kind._columns.map(([column]) => column);
  const unknown = Object.keys(parts).find((part) => part !== kind._name && !columns.includes(part));
  if (unknown !== undefined) {
    throw new Refused(`${name} has no column "${unknown}". Its columns: ${columns.join(", ")}.`);
  }
  const wanted = parts[kind._name];
  const preset = _findPreset(wanted, kind);
  if (!preset && ((wanted ?? null) !== null || (given ?? null) === null)) {
    const names = [...kind._presets.keys()];
    throw _notAllowed(name, wanted, names.length ? _oneOf(names) : "given column by column");
  }
  const cells = _ownParts(preset ?? {});
  // A result may come back as an input, and JSON has lost what its preset still has exactly.
  const changed = columns.filter((column) => {
    if (!Object.hasOwn(parts, column) || parts[column] === undefined) return false;
    return !preset || !_sameData(parts[column], _data(cells[column]));
  });
  if (preset && !changed.length) return preset;
  for (const column of changed) cells[column] = parts[column];
  try {
    return new _Record(kind, preset?._preset ?? null, kind._check(cells));
  } catch (error) {
    throw error instanceof Refused ? new Refused(`${name}.${error.message}`) : error;
  }
}

/** @type {(given: unknown, name: string, read: Function, ...details: unknown[]) => _Range} */
export function _readRange(given, name, read, ...details) {
  if (given instanceof _Range) return given;
  const text = ["string", "number", "bigint"].includes(typeof given) ? String(given).trim() : "";
  const ends = /^(.+?)(?:(\+)|(?:\.\.|[-–]| to )(.+))?$/.exec(text);
  if (!ends) throw _notAllowed(name, given, "a range such as 1..6");
  const low = read(ends[1], name, ...details);
  return new _Range(low, ends[2] ? null : ends[3] ? read(ends[3], name, ...details) : low);
}

// The items of a collection, or of text with commas. `3x Torch` is three of one.
/** @type {(given: any, name: string, read: Function, ...details: any[]) => unknown[]} */
export function _readList(given, name, read, ...details) {
  const set = details[0]?._members && details[0];
  let listed = given?.[Symbol.iterator] ? given : [given];
  if (typeof given === "string") {
    const text = given.trim().replace(/^\[/, "").replace(/\]$/, "");
    const parts = _meansNone(text, set) ? [] : _commaParts(text).map((part) => part.trim());
    listed = _withNamesWhole(parts, [...((set?._byName ?? details[0]?._presets)?.keys() ?? [])]);
  }
  const items = [];
  for (const item of listed) {
    try {
      items.push(read(item, name, ...details));
    } catch (error) {
      const several =
        typeof item === "string" && /^\s*(\d{1,9}) ?(?:[xX×*]|times ) ?(.+)$/.exec(item);
      if (!several || !(set || details[0]?._presets)) throw error;
      items.push(..._copies(Number(several[1]), read(several[2], name, ...details)));
    }
    _roomFor(items.length);
  }
  return items;
}
