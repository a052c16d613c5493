"""A game's script: a fixed program, called with the game's data and its engine."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

from rules_dsl.basics.control_characters import visible_json
from rules_dsl.codegen.javascript.module import function_body
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.ruleset import Note, Rule, Ruleset
from rules_dsl.publish.screen.forms import form_of, played_rules
from rules_dsl.publish.screen.narration import narration
from rules_dsl.publish.screen.reach import reached_by


def screen_script(
    ruleset: Ruleset, kept: dict[object, Any], phrases_of: Callable[[Note], object]
) -> str:
    """The text of the page's one `<script>`. Only a game with decisions has the code that asks.

    A form has the notes of a rule that the sheet lacks, as `phrases_of` gives them.
    """
    rules = played_rules(ruleset)
    decides = any(rule.decisions for rule in rules)
    client = Path(__file__).with_name("deciding.min.json" if decides else "client.min.json")
    hidden = (rule for rule in rules if rule not in ruleset.on_cheat_sheet)
    notes = {rule.head.name: list(map(phrases_of, rule.head.notes)) for rule in hidden}
    titles = list(filter(None, [ruleset.head.title, ruleset.base, ruleset.source]))
    fields = {"name": ruleset.name, "notes": notes, "titles": titles}
    return script(client, rules, ruleset, kept, is_discreet=False, **fields)


def script(
    bundled: Path,
    rules: Sequence[Rule],
    ruleset: Ruleset,
    kept: dict[object, Any],
    is_discreet: bool,
    **fields: object,
) -> str:
    """A script that plays these rules, with `fields` added to its data.

    One that `is_discreet` leaves out chances and the details of tables, which may tell
    players what is hidden. `kept` is the `of_code` of the ruleset's figures.

    `make bundle` writes the program. Its `code` is a function of the data and an engine factory,
    and its `helpers` are what it imports of the runtime, which the engine hands out.
    """
    program, names = json.loads(bundled.read_bytes()), [rule.head.name for rule in rules]
    if (key := (bundled, is_discreet, *names)) not in kept:
        plan = lower(reached_by(rules, ruleset), traces=True)
        engine = function_body(plan, names, program["helpers"])
        kept[key] = Names(plan).functions, narration(plan.events, ruleset, is_discreet), engine
    exports, events, engine = kept[key]
    blanks = {"chances": (), "applies": ()} if is_discreet else {}
    game = {
        **fields,
        "edition": crc32(engine.encode()),
        "die": ruleset.die,
        "forms": [{**form_of(r, exports[r.head.name], ruleset), **blanks} for r in rules],
        "events": events,
    }
    data = visible_json(json.dumps(game, ensure_ascii=False, separators=(",", ":")))
    data = data.replace("<", "\\u003c")  # or an author's text could end the `<script>`
    return f"({program['code']})({data},function(){{\n{engine}}});"
