"""A game's script: a fixed program, called with the game's data and its engine."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rules_dsl.basics.control_characters import visible_json
from rules_dsl.codegen.javascript.module import function_body
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.publish.screen.forms import form_of, played_rules
from rules_dsl.publish.screen.narration import narration
from rules_dsl.publish.screen.reach import reached_by


def screen_script(ruleset: Ruleset, kept: dict[object, Any]) -> str:
    """The text of the page's one `<script>`. Only a game with decisions has the code that asks."""
    rules = played_rules(ruleset)
    decides = any(rule.decisions for rule in rules)
    client = Path(__file__).with_name("deciding.min.json" if decides else "client.min.json")
    return script(client, rules, ruleset, kept, is_discreet=False, name=ruleset.name)


def script(
    bundled: Path,
    rules: Sequence[Rule],
    ruleset: Ruleset,
    kept: dict[object, Any],
    is_discreet: bool,
    **fields: object,
) -> str:
    """A script that plays these rules, with `fields` added to its data.

    One that `is_discreet` leaves out notes, chances and the details of tables, which may tell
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
    blanks = {"notes": (), "chances": ()} if is_discreet else {}
    game = {
        **fields,
        "die": ruleset.die,
        "forms": [{**form_of(r, exports[r.head.name], ruleset), **blanks} for r in rules],
        "events": events,
    }
    data = visible_json(json.dumps(game, ensure_ascii=False, separators=(",", ":")))
    data = data.replace("<", "\\u003c")  # or an author's text could end the `<script>`
    return f"({program['code']})({data},function(){{\n{engine}}});"
