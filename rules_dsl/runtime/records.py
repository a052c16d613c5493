"""Records: their base class, and reading them and lists as inputs."""

from collections.abc import Callable, Iterable, Mapping
from re import fullmatch
from typing import Any, ClassVar, TypeVar

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.items import _copies, _room_for
from rules_dsl.runtime.members import _comma_keys, _member_key, _with_names_whole
from rules_dsl.runtime.notation import _comma_parts
from rules_dsl.runtime.reading import _means_none, _not_allowed
from rules_dsl.runtime.values import Range, Refused
from rules_dsl.runtime.writing import _json_form, _written


class _Record:
    """A stat block. Its first field is the name of its preset, or None."""

    # The name, the header and the unit of each field.
    _columns: ClassVar[tuple[tuple[str, str, str], ...]]

    def __str__(self) -> str:
        preset, *cells = vars(self).values()
        usual = list(vars(_presets(type(self))[preset]).values())[1:] if preset else None
        return _record_words(preset or self._columns[0][0], self._columns[1:], cells, usual)

    def as_dict(self) -> dict[str, Any]:
        """The preset and every column by their names in the rules, ready for JSON."""
        pairs = zip(self._columns, vars(self).values(), strict=True)
        return {name: _json_form(cell) for (name, _, _), cell in pairs}


def _name(record: _Record) -> str:
    preset: str | None = next(iter(vars(record).values()))
    return preset or record._columns[0][0].replace("_", " ")


def _as_told(value: _T) -> _T:
    """In JavaScript, a screen's roster may give a record another name. Here there is none."""
    return value


def _changed(record: _T, **cells: Any) -> _T:
    """As `dataclasses.replace`, which takes four times as long."""
    copy = object.__new__(type(record))
    object.__setattr__(copy, "__dict__", record.__dict__ | cells)
    return copy


def _record_words(
    name: str, columns: Iterable[tuple[str, str, str]], cells: Any, usual: Any
) -> str:
    """`Brute (HP 20)`: the name, and the cells that are not the usual ones."""
    changes = [
        header + " " + _written(cells[place], unit)
        for place, (_, header, unit) in enumerate(columns)
        if cells[place] != (usual[place] if usual else None)
    ]
    return name + " (" + ", ".join(changes) + ")" if changes else name


def _presets(kind: Any) -> dict[str, Any]:
    return {
        next(iter(vars(each).values())): each for each in vars(kind).values() if type(each) is kind
    }


def _find_preset(given: object, kind: Any) -> Any:
    presets, key = _presets(kind), _member_key(str(given))
    return next((presets[name] for name in presets if _member_key(name) == key), None)


def _headed_cell(text: str, kind: Any) -> tuple[str, str] | None:
    """The column whose header this text starts with, and the rest of the text."""
    for name, header, _ in sorted(kind._columns[1:], key=lambda column: -len(column[1])):
        if text[: len(header) + 1].casefold() == header.casefold() + " ":
            return name, text[len(header) + 1 :]
    return None


def _record_parts(given: str, kind: Any) -> dict[str, Any]:
    """The written form, taken apart: `Brute`, or `Brute (HP 20, AC 12)`."""
    text, key = given.strip(), kind._columns[0][0]
    start = text.find("(", 1) if text.endswith(")") and not _find_preset(text, kind) else -1
    while start > 0 and not _headed_cell(text[start + 1 :], kind):
        start = text.find("(", start + 1)
    preset, column = text if start < 0 else text[:start].strip(), ""
    parts: dict[str, Any] = {key: None if preset == key else preset}
    for piece in _comma_parts(text[start + 1 : -1]) if start > 0 else ():
        if headed := _headed_cell(piece.lstrip(), kind):
            column, parts[headed[0]] = headed
        else:
            parts[column] += "," + piece
    return parts


_Kind = TypeVar("_Kind", bound=_Record)


def _read_record(given: object, name: str, kind: type[_Kind], make: Callable[..., _Kind]) -> _Kind:
    """`make` reads and checks each column. Its defaults stand for those that are left out."""
    names, presets = [column[0] for column in kind._columns], _presets(kind)
    if isinstance(given, kind):
        if any(given is preset for preset in presets.values()):
            return given
        parts = dict(zip(names, vars(given).values(), strict=True))
    elif isinstance(given, Mapping):
        parts = dict(given)
    else:
        parts = _record_parts(given, kind) if isinstance(given, str) else {names[0]: given}
    if unknown := [part for part in parts if part not in names]:
        raise Refused(
            f'{name} has no column "{unknown[0]}". Its columns: ' + ", ".join(names[1:]) + "."
        )
    wanted = parts.pop(names[0], None)
    preset = None if wanted is None else _find_preset(wanted, kind)
    if preset is None and (wanted is not None or given is None):
        shown = [*presets][:30] + (["…"] if len(presets) > 30 else [])
        words = "one of " + ", ".join(shown) if shown else "given column by column"
        raise _not_allowed(name, wanted, words)
    cells = list(vars(preset).values() if preset else make.__defaults__ or ())
    for place, column in enumerate(names):
        # A result may come back as an input, and JSON has lost what its preset still has exactly.
        if column in parts and not (
            preset and repr(parts[column]) == repr(_json_form(cells[place]))
        ):
            cells[place] = parts[column]
    try:
        return make(*cells)
    except Refused as refusal:
        raise Refused(f"{name}.{refusal}") from None


def _read_range(given: object, name: str, read: Callable[..., Any], *details: Any) -> Range[Any]:
    if isinstance(given, Range):
        return given
    text = str(given).strip() if type(given) in (str, int, float) else ""
    ends = fullmatch(r"(.+?)(?:(\+)|(?:\.\.|[-–]| to )(.+))?", text)
    if not ends:
        raise _not_allowed(name, given, "a range such as 1..6")
    low = read(ends[1], name, *details)
    return Range(low, None if ends[2] else read(ends[3], name, *details) if ends[3] else low)


def _read_list(
    given: object, name: str, read: Callable[..., Any], *details: Any
) -> tuple[Any, ...]:
    """The items of a collection, or of text with commas. `3x Torch` is three of one."""
    kind = details[0] if details and isinstance(details[0], type) else None
    if isinstance(given, str):
        text = given.strip().removeprefix("[").removesuffix("]")
        members: Any = kind if isinstance(kind, Iterable) else ()
        parts = [] if _means_none(text, members) else [*map(str.strip, _comma_parts(text))]
        names = map(str, members) if members else _presets(kind) if kind else ()
        given = _with_names_whole(parts, _comma_keys(names))
    elif hasattr(given, "pips") or isinstance(given, Mapping) or not isinstance(given, Iterable):
        given = [given]
    items: list[Any] = []
    for item in given:
        try:
            items.append(read(item, name, *details))
        except Refused:
            several = (
                fullmatch(r"\s*([0-9]{1,9}) ?(?:[xX×*]|times ) ?(.+)", item)
                if type(item) is str
                else None
            )
            if not several or not kind:
                raise
            items += _copies(int(several[1]), read(several[2], name, *details))
        _room_for(len(items))
    return tuple(items)
