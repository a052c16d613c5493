"""The macros, and the two scripts that play them: one for everyone's rules, one for the tables.

Every browser in a world loads the module's script, and gets each macro that was dragged to a
hotbar. So the tables' script is a document in the GM's compendium, which is fetched when needed.
A macro itself holds no rules, which also lets an update reach the world's copy of it.
"""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from rules_dsl.model import ruleset as model
from rules_dsl.model.ruleset import Declaration, RandomTable, Rule, Ruleset
from rules_dsl.model.writing import title_of
from rules_dsl.publish.exports.foundry.markup import MARK, Document, document, id_of
from rules_dsl.publish.screen.forms import played_rules
from rules_dsl.publish.screen.reach import reached_by
from rules_dsl.publish.screen.script import script

TABLE_MACROS = "table-macros"

_SOURCE = Path(__file__).parent / "macro"
_TABLES_SCRIPT = "tables' script"
_SWITCHED_OFF = "Switch on the module that this macro came from, in Manage Modules."


class Macros:
    """`rules` are for everyone to play, and `tables` for the GM."""

    def __init__(self, ruleset: Ruleset, module: str) -> None:
        self.ruleset, self.module = ruleset, module
        played = played_rules(ruleset)
        self.rules = [rule for rule in played if not isinstance(rule, RandomTable)]
        self.tables = [rule for rule in played if isinstance(rule, RandomTable)]

    def of_rules(self) -> list[Document]:
        return list(map(self._macro, self.rules))

    def of_tables(self) -> list[Document]:
        """A macro for each random table, and then one that holds their script."""
        if not self.tables:
            return []
        holder = document("(What the table macros run on)", self.module, _TABLES_SCRIPT)
        command = self._script(self.tables, "start_tables.min.json")
        return [*map(self._macro, self.tables), _scripted(holder, "book", command)]

    def module_script(self) -> str:
        place = {"pack": f"{self.module}.{TABLE_MACROS}", "id": id_of(self.module, _TABLES_SCRIPT)}
        return self._script(self.rules, "start.min.json", tables=place)

    def given_away(self, shown: Collection[str]) -> list[Declaration]:
        """The tables in the module's script that are random, or not among those `shown`."""
        return [
            item
            for item in reached_by(self.rules, self.ruleset).declarations
            if isinstance(item, RandomTable) or (_has_cells(item) and item.head.name not in shown)
        ]

    def _macro(self, rule: Rule) -> Document:
        name = rule.head.name
        command = (
            f"const id = {json.dumps(self.module)};\n"
            "const rules = globalThis.rulesDsl?.[id];\n"
            f"if (rules) await rules.play({json.dumps(name)});\n"
            f"else ui.notifications?.warn({json.dumps(_SWITCHED_OFF)});\n"
        )
        macro = document(title_of(rule.head).strip() or name, self.module, "macro", name)
        return _scripted(macro, "d20", command)

    def _script(self, rules: Sequence[Rule], start: str, **fields: object) -> str:
        """Even the GM's script is discreet, since a public roll is posted to the players."""
        fields["name"] = self.module
        code = script(_SOURCE / start, rules, self.ruleset, {}, is_discreet=True, **fields)
        return f"// {MARK}\n{code}\n"


def styles() -> str:
    return f"/** {MARK} */\n" + (_SOURCE / "macros.css").read_text("utf-8")


def _scripted(macro: Document, icon: str, command: str) -> Document:
    image = f"icons/svg/{icon}.svg"
    return macro | {"type": "script", "scope": "global", "img": image, "command": command}


def _has_cells(item: Declaration) -> bool:
    if isinstance(item, model.NamedSet):
        return bool(item.columns or item.lookup)
    return isinstance(item, model.Table | model.RecordTable)
