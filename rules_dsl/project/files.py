"""Finds, names and reads rule files."""

import keyword
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError, did_you_mean, listing
from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source, Span
from rules_dsl.basics.text_files import decoded, require_size

SUFFIX = ".rules"
SPLIT_IT_UP = "Split it up with `include`."
DEFAULT_FOLDER = Path("rulesets")


class NoSuchFile(RulesError):
    """What was asked for is not there. On a command line, that is the mistake."""


def find_ruleset(name: str | os.PathLike[str]) -> Path:
    """A rule file by its path, or by its name here, in `rulesets/` or in the package."""
    given = Path(name)
    whole = given if given.suffix == SUFFIX else Path(f"{given}{SUFFIX}")
    folders = [DEFAULT_FOLDER, shipped("rulesets")] if len(given.parts) == 1 else []
    for path in (given, whole, *(folder / whole for folder in folders)):
        if os.path.isfile(path):
            return path
    folders = [given.parent, *folders]
    known = sorted({path.stem for folder in folders for path in folder.glob(f"*{SUFFIX}")})
    hint = f"Give the path of a rule file, or one of these names: {listing(known, 'or')}."
    hint = did_you_mean(given.stem, known, hint if known else "Check the path.")
    raise NoSuchFile([file_problem(given, f"there is no rule file `{given}`", hint)])


def rule_files(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the rule files directly in the folders that are, once each."""
    found: dict[Path, Path] = {}
    for path in list(paths) or [DEFAULT_FOLDER]:
        inside = [path]
        if os.path.isdir(path):
            listed = sorted(path.glob(f"*{SUFFIX}"), key=lambda file: file.name)
            inside = [file for file in listed if not file.name.startswith(".")]
        if not inside or not os.path.exists(path):
            message = f"there is no `{path}`" if inside else f"`{path}` holds no {SUFFIX} file"
            hint = "Name a rule file or a folder of them, or start one with `rules new NAME`."
            raise NoSuchFile([file_problem(path, message, hint)])
        for file in inside:
            found.setdefault(resolved(file), file)
    return list(found.values())


def engine_name(path: Path) -> str:
    """The stem in lower case, with `_` for spaces and punctuation."""
    stem = normalize("NFKC", path.stem).lower()
    return "".join(letter if f"a{letter}".isidentifier() else "_" for letter in stem)


def name_problem(path: Path) -> Diagnostic | None:
    """Why Python could not import an engine that is named after this file."""
    name = engine_name(path)
    if not name.isidentifier() or not name.strip("_"):
        reason = "it does not start with a letter"
    elif keyword.iskeyword(name):
        reason = "it is a Python keyword"
    elif name in sys.stdlib_module_names or name.startswith("__") or name == "readme":
        reason = "Python has a module of that name" if name != "readme" else "the index has it"
    else:
        return None
    hint = f"Rename the file, for instance to `game_{name.strip('_')}{SUFFIX}`."
    return file_problem(path, f"an engine cannot be named `{name}`: {reason}", hint)


def reason_for(error: OSError) -> str:
    """The system's words for why a file cannot be used, to follow a colon."""
    return (error.strerror or "no reason given").lower()


def file_problem(path: Path, message: str, hint: str) -> Diagnostic:
    """A problem with a file as a whole."""
    return Diagnostic("file", Span(Source(str(path), ""), 0, 0), message, hint)


def read_bytes(path: Path, if_too_large: str) -> bytes:
    """Raises RulesError if the file cannot be read, or is past the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        message = f"`{path}` cannot be read: {reason_for(error)}"
        raise RulesError([file_problem(path, message, "Check the path.")]) from None
    require_size(str(path), data, if_too_large)
    return data


def read_source(path: Path) -> Source:
    """Raises RulesError if the file cannot be read as a rule file."""
    hint = "Save it again, and choose the encoding UTF-8."
    return decoded(str(path), read_bytes(path, SPLIT_IT_UP), "utf-8", hint)


class Observation(NamedTuple):
    """What a check saw at a path: where it led, whether a file was there, and any text it read."""

    path: Path
    target: Path
    is_file: bool
    text: str | None = None

    def still_holds(self) -> bool:
        """Raises RulesError if the file can no longer be read."""
        if (resolved(self.path), os.path.isfile(self.path)) != (self.target, self.is_file):
            return False
        return self.text is None or read_source(self.path).text == self.text


def linkable(path: Path, keyword: str) -> list[str]:
    """What an `extends` or `include` line of this file can name."""
    beside = sorted(path.parent.glob(f"*{SUFFIX}"))
    names = [file.name for file in beside if file.name != path.name]
    if keyword == "extends":
        names += [file.stem for file in sorted(shipped("rulesets").glob(f"*{SUFFIX}"))]
    return names


def resolved(path: str | Path) -> Path:
    """The one name of a file, whatever links lead to it."""
    return Path(os.path.realpath(path))
