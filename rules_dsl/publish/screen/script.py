"""A game's script: a fixed program, called with the game's data and its engine."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from rules_dsl.basics.control_characters import visible_json
from rules_dsl.codegen.javascript.module import function_body
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.publish.screen.forms import form_of, played_rules
from rules_dsl.publish.screen.narration import narration
from rules_dsl.publish.screen.reach import reached_by


def screen_script(ruleset: Ruleset) -> str:
    """The text of the page's one `<script>`."""
    client = Path(__file__).with_name("client.min.json")
    return script(client, played_rules(ruleset), ruleset, {"name": ruleset.name}, {})


def script(
    bundled: Path,
    rules: Sequence[Rule],
    ruleset: Ruleset,
    in_game: Mapping[str, object],
    in_forms: Mapping[str, object],
) -> str:
    """A script that plays these rules. `in_game` and `in_forms` set fields of its data.

    `make bundle` writes the program. Its `code` is a function of the data and an engine factory,
    and its `helpers` are what it imports of the runtime, which the engine hands out.
    """
    program, plan = json.loads(bundled.read_bytes()), lower(reached_by(rules, ruleset), traces=True)
    exports = Names(plan).functions
    game = {
        **in_game,
        "die": ruleset.die,
        "forms": [{**form_of(r, exports[r.head.name], ruleset), **in_forms} for r in rules],
        "events": narration(plan.events, ruleset),
    }
    data = visible_json(json.dumps(game, ensure_ascii=False, separators=(",", ":")))
    data = data.replace("<", "\\u003c")  # or an author's text could end the `<script>`
    engine = function_body(plan, [rule.head.name for rule in rules], program["helpers"])
    return f"({program['code']})({data},function(){{\n{engine}}});"
