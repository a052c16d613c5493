"""Puts an export into its folder: whole or not at all, and over no file that we did not write."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.project import outputs
from rules_dsl.project.files import file_problem
from rules_dsl.project.saving import save
from rules_dsl.publish.exports.foundry import MANIFEST, PACK_KINDS, PACKS, leveldb, pack_folder

_PACK_FILES = (leveldb.CURRENT, leveldb.MANIFEST, leveldb.LOG)
_PACK_FOLDER = re.compile(f"({'|'.join(PACK_KINDS)})-[0-9a-f]{{12}}")


def write_export(files: Mapping[str, bytes], folder: Path) -> int:
    """Gives the number of files that were written. Raises RulesError.

    A pack's folder is named for its content. One that is there already stays as it is, since
    Foundry may have opened it and rewritten its files.
    """
    changed, foreign = {}, []
    for name, content in files.items():
        path = folder / name
        if PurePosixPath(name).parts[0] == PACKS:
            if not os.path.lexists(path.with_name(leveldb.CURRENT)):
                changed[path] = content
        elif outputs.is_foreign(path):
            foreign.append(path)
        elif _content_of(path) != content:
            changed[path] = content
    if foreign:
        message = "`{}` is in the way, and no export wrote it"
        hint = "Move it, or choose another folder with `--out`."
        raise RulesError([file_problem(path, message.format(path), hint) for path in foreign])
    save(changed, "Choose another folder with `--out`.")
    return len(changed)


def clear_old_packs(files: Mapping[str, bytes], folder: Path) -> list[Path]:
    """Removes earlier packs that are just as we wrote them, and gives those that are not."""
    kept = []
    for pack in sorted((folder / PACKS).glob("*")) if MANIFEST in files else ():
        found = _PACK_FOLDER.fullmatch(pack.name)
        if not found or f"{PACKS}/{pack.name}/{leveldb.CURRENT}" in files:
            continue
        log = _content_of(pack / leveldb.LOG)
        is_ours = log is not None and pack_folder(found[1], log) == pack.name
        with suppress(OSError):
            if is_ours and not pack.is_symlink() and set(os.listdir(pack)) == set(_PACK_FILES):
                for name in _PACK_FILES:
                    (pack / name).unlink()
            pack.rmdir()  # only if it is empty, as a failed export may have left it too
        if os.path.lexists(pack):
            kept.append(pack)
    return kept


def _content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
