"""An export for the page to download."""

from base64 import b64encode

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.page.editing import Desk
from rules_dsl.page.shapes import Json, Tell, in_steps


def export(desk: Desk, program: compiler.Program, tell: Tell) -> Json:
    ruleset = desk.ruleset()
    figures, failures = compiler.run_examples(ruleset, in_steps(tell))
    if failures:
        raise RulesError(failures)
    made = compiler.export(program, ruleset, figures)
    files = {name: b64encode(content).decode() for name, content in made.files.items()}
    return {"folder": made.name, "files": files, "notes": made.notes}
