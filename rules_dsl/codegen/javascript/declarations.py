"""`NAME.d.mts`: the types of what an engine exports."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rules_dsl.codegen.javascript.literals import LARGEST_SAFE
from rules_dsl.codegen.javascript.module import AS_TEXT, MARK
from rules_dsl.codegen.javascript.names import INHERITED, Names
from rules_dsl.codegen.javascript.text import comment, key, string
from rules_dsl.codegen.javascript.writer import JavaScriptWriter, braced, called
from rules_dsl.codegen.layout import LINE, Doc, chain, either, group, indented
from rules_dsl.lower.operations import Kind, kind_of
from rules_dsl.lower.plan import Enumeration, Function, Parameter, Plan, Structure
from rules_dsl.model.types import (
    POOL,
    Answer,
    Maybe,
    Named,
    Record,
    StatBlock,
    Type,
    item_of,
    strip_optional,
)
from rules_dsl.model.writing import unit_words, write

_NUMBER_GIVEN = "number | bigint | string"


def type_declarations(plan: Plan) -> str:
    return _TypePrinter(plan).write()


def _is_large(value: Any) -> bool:
    """Whether data holds a whole that it exports as a bigint."""
    if isinstance(value, dict):
        return _is_large(tuple(value.values()))
    if isinstance(value, StatBlock):
        return _is_large(value.cells)
    if type(value) is tuple:
        return any(map(_is_large, value))
    return isinstance(value, int | Fraction) and not -LARGEST_SAFE <= value <= LARGEST_SAFE


def _array_of(item: str) -> str:
    return f"({item})[]" if " " in item else f"{item}[]"


def _parts(fields: Mapping[str, Type], prefix: str = "") -> Iterator[tuple[str, Type, bool]]:
    """Each key of an answer in JSON form, with its type, and whether it may be absent."""
    for name, type in fields.items():
        if not isinstance(inner := strip_optional(type), Answer):
            yield prefix + name, type, False
            continue
        if is_optional := isinstance(type, Maybe):
            yield prefix + name, type, True
        for part, kind, may_lack in _parts(inner.fields, f"{prefix}{name}."):
            yield part, kind, may_lack or is_optional


class _TypePrinter:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.names, self.out = plan, Names(plan), JavaScriptWriter()
        records = (structure.type.name for structure in plan.structures)
        self.given_records = {name: self.names.new_type(name, "Given") for name in records}

    def write(self) -> str:
        plan, out = self.plan, self.out
        out.add(comment(MARK))
        out.gap()
        out.describe(["The rules do not allow this call. The message says why."])
        out.add("export class Refused extends Error {}")
        for enum in plan.enumerations:
            self._set(enum)
        for structure in plan.structures:
            self._record(structure)
        for value in plan.constants:
            out.gap()
            out.describe([*value.about, _counted(value.type)])
            type = self._data(value.type, _is_large(value.value))
            out.add(f"export const {self.names.values[value.name]}: ", type, ";")
        for chapter in plan.chapters:
            out.heading(chapter.title)
            for function in chapter.functions:
                if function.kind != "rows":
                    self._function(function)
        out.gap()
        out.describe([AS_TEXT])
        texts = "{ [output: string]: string }"
        out.add(f"export function {self.names.as_text}(result: object): {texts};")
        return f"{out}\n"

    def _set(self, enum: Enumeration) -> None:
        out, name = self.out, self.names.sets[enum.type.name]
        out.gap()
        out.describe(enum.about)
        self._union(name, [string(each.name) for each in enum.members])
        columns = Answer(name, {column.name: column.type for column in enum.columns})
        with out.block(f"export const {name}: readonly {{"):
            out.add(f"readonly name: {name};")
            out.add("readonly cells: ", self._data(columns, _is_large(enum.rows)), ";")
        out.add("}[];")

    def _union(self, name: str, choices: Sequence[Doc]) -> None:
        parts = [part for each in choices for part in (LINE, "| ", each)][2:]
        self.out.add(f"export type {name} =", group(indented(LINE, either("| "), *parts)), ";")

    def _record(self, structure: Structure) -> None:
        out, record = self.out, structure.type
        name, presets = self.names.sets[record.name], self.names.new_type(record.name, "Preset")
        is_large = _is_large(record.presets)
        out.gap()
        self._union(presets, [string(preset) for preset in record.presets] or ["never"])
        out.describe(structure.about)
        with out.braces(f"export interface {name}"):
            out.add(f"readonly {key(record.name)}: {presets} | null;")
            for column, type in record.fields.items():
                out.describe([_counted(type)])
                out.add(f"readonly {key(column)}: ", self._data(type, is_large), ";")
        out.add(f"export const {name}: {{ readonly [preset in {presets}]: {name} }};")
        changed = [f"{key(record.name)}: {presets}"]
        new = [_optional(record.name, "null")]
        for given in structure.columns:
            accepted = self._accepted(given.type)
            changed.append(_optional(given.name, accepted))
            new.append(_entry(given, accepted))
        out.describe(["A preset, a preset with changes, or every column without a preset."])
        written = f"`${{{presets}}} (${{string}})`"
        choices = [name, presets, written, braced(changed), braced(new)]
        self._union(self.given_records[record.name], choices)

    def _data(self, type: Type, is_large: bool) -> Doc:
        number = "number | bigint" if is_large else "number"

        def frozen(type: Type) -> str:
            text = self._json(type, number)
            return f"readonly {text}" if kind_of(type) is Kind.ITEMS else text

        if not isinstance(answer := strip_optional(type), Answer):
            return frozen(type)
        parts = [
            f"readonly {key(name)}{'?' if may_lack else ''}: {frozen(kind)}"
            for name, kind, may_lack in _parts(answer.fields)
        ]
        return chain(braced(parts), " | null" if isinstance(type, Maybe) else "")

    def _json(self, type: Type, number: str = "number") -> str:
        """The type of a value's JSON form. An answer's own key is only ever null."""
        match kind_of(type):
            case Kind.WHOLE | Kind.NUMBER:
                text = number
            case Kind.FLAG:
                text = "boolean"
            case Kind.TEXT | Kind.CODE | Kind.DICE | Kind.RANGE | Kind.BRACES:
                text = "string"
            case Kind.MEMBER | Kind.RECORD:
                text = self.names.sets[_declaration_of(type)]
            case Kind.ITEMS:
                text = _array_of(self._json(item_of(type), number))
            case Kind.ANSWER | Kind.NOTHING:
                return "null"
        return f"{text} | null" if isinstance(type, Maybe) else text

    def _accepted(self, type: Type) -> str:
        match kind_of(type):
            case Kind.WHOLE | Kind.NUMBER:
                text = _NUMBER_GIVEN
            case Kind.FLAG:
                text = 'boolean | "yes" | "no"'
            case Kind.TEXT | Kind.CODE | Kind.DICE | Kind.RANGE:
                text = "string"
            case Kind.MEMBER:
                text = self.names.sets[_declaration_of(type)]
            case Kind.RECORD:
                text = self.given_records[_declaration_of(type)]
            case Kind.ITEMS:
                text = f"readonly {_array_of(self._accepted(item_of(type)))}"
                # Text with commas would let a wrong member through.
                text += "" if isinstance(item_of(type), Named | Record) else " | string"
            case Kind.ANSWER | Kind.BRACES | Kind.NOTHING:
                raise AssertionError(f"no input is of the type {type}")
        return f"{text} | null" if isinstance(type, Maybe) else text

    def _function(self, function: Function) -> None:
        out, takes = self.out, [self._inputs(function)]
        if function.kind == "rule":
            takes.append(self._options(function))
        returns = self._result(function)
        out.gap()
        out.describe(function.about)
        name = self.names.functions[function.name]
        out.add("export function ", called(name, *takes), ": ", returns, ";")

    def _inputs(self, function: Function) -> str:
        if not function.parameters:
            return "inputs?: { [name: string]: never }"
        out, name = self.out, self.names.new_type(function.name, "Inputs")
        out.gap()
        with out.braces(f"export interface {name}"):
            for given in function.parameters:
                out.describe([_input_notes(given)])
                out.add(_entry(given, self._accepted(given.type)), ";")
        is_needed = not all(given.default for given in function.parameters)
        return f"inputs: {name}" if is_needed else f"inputs?: {name}"

    def _options(self, function: Function) -> str:
        if not function.rolls:
            return "options?: { rolled?: { [name: string]: never }; random?: () => number }"
        out, name = self.out, self.names.new_type(function.name, "Options")
        out.gap()
        with out.braces(f"export interface {name}"):
            out.describe(["Real dice, by the name of the roll."])
            self._supplied("rolled", function, function.dice)
            out.describe(["Throws the other dice, in place of `Math.random`."])
            out.add("random?: () => number;")
            if function.decisions:
                out.describe(["Real decisions, by name. A record goes by its place, from 1."])
                self._supplied("chosen", function, sorted(function.decisions))
                out.describe(["Is asked for each further decision, and returns an option."])
                names = " | ".join(map(string, sorted(function.decisions)))
                takes = "options: any[]", "usual: any", "known: { [name: string]: any }"
                out.add("chooser?: ", called("", f"name: {names}", *takes), " => unknown;")
        return f"options?: {name}"

    def _supplied(self, option: str, function: Function, rolls: Sequence[str]) -> None:
        with self.out.block(f"{option}?: {{"):
            for roll in rolls:
                type = function.rolls[roll]
                given = "readonly number[] | string" if type == POOL else self._accepted(type)
                if roll in function.repeated:
                    one = "readonly number[]" if type == POOL else given
                    given += f" | readonly ({one})[]"
                self.out.add(_optional(roll, given), ";")
            if not rolls:
                self.out.add("[name: string]: never;")
        self.out.add("};")

    def _result(self, function: Function) -> str:
        if not isinstance(answer := strip_optional(function.type), Answer):
            return self._json(function.type)
        out = self.out
        name = self.names.new_type(function.name, "Result" if function.kind == "rule" else "Row")
        parts = {part: (type, may_lack) for part, type, may_lack in _parts(answer.fields)}
        out.gap()
        with out.braces(f"export interface {name}"):
            for part, (type, may_lack) in parts.items():
                out.describe([_counted(type)])
                out.add(f"{key(part)}{'?' if may_lack else ''}: {self._json(type)};")
            if function.has_story:
                out.describe(["Its rolls, decisions and `say` lines. It is not enumerable."])
                out.add("readonly story: string[];")
        return f"{name} | null" if isinstance(function.type, Maybe) else name


def _declaration_of(type: Type) -> str:
    named = strip_optional(type)
    assert isinstance(named, Named | Record)
    return named.name


def _entry(given: Parameter, type: str) -> str:
    return _optional(given.name, type) if given.default else f"{key(given.name)}: {type}"


def _optional(name: str, type: str) -> str:
    """An optional property. TypeScript takes a missing `constructor` for the inherited one."""
    return f"{key(name)}?: {type}{' | Function' if name in INHERITED else ''}"


def _counted(type: Type) -> str:
    words = unit_words(type)
    return f"Counted {words}." if words else ""


def _input_notes(given: Parameter) -> str:
    """Remarks on an input's range, unit and default, which its type does not show."""
    notes = [f"Must be {given.allowed.words}." if given.allowed else _counted(given.type)]
    notes += [f"Default: {write(given.default.value, given.type)}."] if given.default else []
    return " ".join(filter(None, notes))
