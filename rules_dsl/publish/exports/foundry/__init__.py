"""A module for Foundry VTT 13: compendiums of roll tables, the cheat sheet and macros."""

import json
from hashlib import sha256
from typing import NamedTuple

from rules_dsl.basics.control_characters import visible
from rules_dsl.basics.diagnostics import listing
from rules_dsl.model.figures import Figures
from rules_dsl.model.ruleset import Chart, Ruleset
from rules_dsl.model.writing import title_of
from rules_dsl.publish.exports import Export, slug
from rules_dsl.publish.exports.foundry import leveldb
from rules_dsl.publish.exports.foundry.journal import Journal, names_on
from rules_dsl.publish.exports.foundry.macros import TABLE_MACROS, Macros, styles
from rules_dsl.publish.exports.foundry.markup import CORE_VERSION, MARK, Document, as_text
from rules_dsl.publish.exports.foundry.roll_tables import RollTables
from rules_dsl.publish.exports.notation import foundry_formula
from rules_dsl.publish.exports.tables import Evaluate
from rules_dsl.publish.exports.totals import laid_tables, remarks_on
from rules_dsl.publish.sheet.cheat_sheet import cheat_sheet

MANIFEST, PACKS = "module.json", "packs"

_SCRIPT, _STYLES = "scripts/macros.mjs", "styles/macros.css"


class _Pack(NamedTuple):
    """`players` is their ownership level. `field` names a document's embedded documents."""

    label: str
    players: str
    type: str
    collection: str
    field: str = ""


PACK_KINDS = {
    "tables": _Pack("tables", "NONE", "RollTable", "tables", "results"),
    "journal": _Pack("cheat sheet", "NONE", "JournalEntry", "journal", "pages"),
    "macros": _Pack("macros", "OBSERVER", "Macro", "macros"),
    TABLE_MACROS: _Pack("table macros", "NONE", "Macro", "macros"),
}


def foundry_module(ruleset: Ruleset, figures: Figures, evaluate: Evaluate) -> Export:
    module, sheet = slug(ruleset.name), cheat_sheet(ruleset, figures)
    laid, notes = laid_tables(ruleset, evaluate, "Foundry", lambda d: bool(foundry_formula(d)))
    macros = Macros(ruleset, module)
    packs = {
        "tables": RollTables(module, laid).documents(),
        "journal": Journal(ruleset, module, laid).documents(sheet),
        "macros": macros.of_rules(),
        TABLE_MACROS: macros.of_tables(),
    }
    notes += remarks_on(laid.values())
    if any(chart.is_graph and not chart.head.hidden for chart in ruleset.all(Chart)):
        notes.append("The journal has the figures of each graph, and not its lines.")
    if titles := [f"“{title_of(item.head)}”" for item in macros.given_away(names_on(sheet))]:
        notes.append(
            f"The players' macros need {listing(titles)}, so those rows are in a script "
            "that every player's browser loads."
        )

    version = _version(ruleset.version)
    if ruleset.version and version != ruleset.version:
        notes.append(f"The module's version is “{version}”, as Foundry allows no quote, <, > or &.")

    title = visible(sheet.title).strip() or module
    files, listed = dict[str, bytes](), []
    for name, documents in packs.items():
        if documents:
            kind = PACK_KINDS[name]
            database = leveldb.database(_entries(kind, documents))
            folder = f"{PACKS}/{pack_folder(name, database[leveldb.LOG])}"
            files |= {f"{folder}/{file}": content for file, content in database.items()}
            pack = {"name": name, "label": f"{title}: {kind.label}", "path": folder}
            ownership = {"PLAYER": kind.players, "ASSISTANT": "OWNER"}
            listed.append(pack | {"type": kind.type, "ownership": ownership})
    manifest = {
        "flags": {"rules-dsl": {"comment": MARK}},
        "id": module,
        "title": title,
        "description": "".join(f"<p>{as_text(credit)}</p>" for credit in sheet.credits),
        "version": version,
        "compatibility": {"minimum": CORE_VERSION},
        "packs": listed,
    }
    if played := len(macros.rules) + len(macros.tables):
        files |= {_SCRIPT: macros.module_script().encode(), _STYLES: styles().encode()}
        manifest |= {"esmodules": [_SCRIPT], "styles": [_STYLES]}
    files[MANIFEST] = (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()
    counts = {"roll table": len(packs["tables"]), "macro": played}
    said = [f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s" for noun, n in counts.items() if n]
    return Export(module, files, listing([*said, "the cheat sheet"]), list(dict.fromkeys(notes)))


def pack_folder(name: str, log: bytes) -> str:
    """A folder named by the pack's content, since Foundry rewrites a pack that it opens."""
    return f"{name}-{sha256(log).hexdigest()[:12]}"


def _version(version: str) -> str:
    return visible(version).translate(str.maketrans("", "", "'\"<>&")).strip() or "0"


def _entries(kind: _Pack, documents: list[Document]) -> dict[str, str]:
    """The database's entries. An embedded document has its own, and its parent lists its id."""
    entries, pack, field = {}, kind.collection, kind.field
    for place, whole in enumerate(documents):
        outer = whole | {"sort": place}
        inside = whole.get(field)
        if isinstance(inside, list):
            outer[field] = [inner["_id"] for inner in inside]
            for inner in inside:
                entries[f"!{pack}.{field}!{whole['_id']}.{inner['_id']}"] = inner
        entries[f"!{pack}!{whole['_id']}"] = outer
    return {k: json.dumps(v, ensure_ascii=False, separators=(",", ":")) for k, v in entries.items()}
