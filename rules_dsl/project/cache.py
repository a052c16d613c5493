"""Keeps checked rulesets on the disk, so that a call of an unchanged game needs no compiling.

An entry is a checksum and a pickle. Loading a pickle can run code, so it is read only if it is the
user's own file, which nobody else may read or write. It is used only if the compiler and every file
that the check looked at are as they were. Any other entry is ignored, and written again.
"""

import os
import pickle
import sys
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.project.files import Observation, find_ruleset

_MOST_ENTRIES = 50
_CHECKSUM_BYTES = sha256().digest_size


def cached_ruleset(name: str) -> Ruleset:
    """As `load_ruleset`, but without the means to check a base, a `show` or a variant."""
    path = find_ruleset(name)
    place = os.fsencode(f"{path}\0{path.absolute()}")
    entry = user_cache_path("rules-dsl", appauthor=False) / sha256(place).hexdigest()
    key = place + _compiler_stamp()
    with suppress(OSError, RulesError), deep_recursion():
        if payload := _read(entry, key):
            kept: tuple[list[Observation], Ruleset] = pickle.loads(payload)
            if all(observation.still_holds() for observation in kept[0]):
                return kept[1]
    from rules_dsl.project.reader import Reader, load_ruleset  # most of the start-up

    ruleset = replace(load_ruleset(path, reader := Reader()), check_base=None, new_variants=None)
    with suppress(OSError, RecursionError), deep_recursion():
        _write(entry, key, pickle.dumps((reader.observed, ruleset), pickle.HIGHEST_PROTOCOL))
    return ruleset


def _compiler_stamp() -> bytes:
    """The size and time of each source file of this package, as bytecode is checked."""
    pending = [os.path.dirname(os.path.dirname(__file__))]
    stamps = [sys.version, *pending]
    while pending:
        for each in os.scandir(pending.pop()):
            if each.name.endswith((".py", ".lark")):
                stamps.append(f"{each.name} {each.stat().st_size} {each.stat().st_mtime_ns}")
            elif each.name != "__pycache__" and each.is_dir():
                pending.append(each.path)
    return os.fsencode("\n".join(sorted(stamps)))


def _read(entry: Path, key: bytes) -> bytes | None:
    with entry.open("rb") as file:
        status = os.fstat(file.fileno())
        # On Windows, the folder lies in the user's own profile.
        if sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & 0o077):
            return None
        checksum, payload = file.read(_CHECKSUM_BYTES), file.read()
    return payload if sha256(key + payload).digest() == checksum else None


def _write(entry: Path, key: bytes, payload: bytes) -> None:
    """Writes an entry and drops the oldest. A half-written one fails its checksum."""
    entry.parent.mkdir(0o700, parents=True, exist_ok=True)
    entry.unlink(missing_ok=True)
    with open(entry, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(sha256(key + payload).digest() + payload)
    entries = sorted(entry.parent.glob("?" * len(entry.name)), key=os.path.getmtime)
    for oldest in entries[:-_MOST_ENTRIES]:
        oldest.unlink()
