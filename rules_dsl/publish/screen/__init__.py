"""The script that turns the HTML sheet into a GM's screen.

The program in `client/` is the same for every game. All that it knows of one is the engine and the
data that is made here, whose shapes `client/game.d.ts` states.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rules_dsl.codegen.javascript.module import function_body
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.expressions import Call, Pick, walk
from rules_dsl.model.ruleset import Formula, Rule, Ruleset, Table, formulas_of
from rules_dsl.publish.screen.forms import form_of, played_rules
from rules_dsl.publish.screen.narration import narration
from rules_dsl.publish.screen.script import program


def screen_script(ruleset: Ruleset) -> str:
    """The text of the page's one `<script>`."""
    client = program(Path(__file__).with_name("client.min.json"))
    rules = played_rules(ruleset)
    plan = lower(_trimmed(ruleset, rules), traces=True)
    exports = Names(plan).functions
    game = {
        "name": ruleset.name,
        "die": ruleset.die,
        "forms": [form_of(rule, exports[rule.head.name], ruleset) for rule in rules],
        "events": narration(plan.events, ruleset),
    }
    engine = function_body(plan, [rule.head.name for rule in rules], client.helpers)
    return client.script(game, engine)


def _trimmed(ruleset: Ruleset, rules: Sequence[Rule]) -> Ruleset:
    """Without the rules, tables and formulas that no form comes to."""
    reached, pending = set[str](), [rule.head.name for rule in rules]
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            parts = (part for expr in formulas_of(ruleset.by_name[name]) for part in walk(expr))
            pending += [part.name for part in parts if isinstance(part, Call | Pick)]
    kept = [
        item
        for item in ruleset.declarations
        if item.head.name in reached or not isinstance(item, Rule | Table | Formula)
    ]
    return replace(ruleset, declarations=tuple(kept) if rules else ())
