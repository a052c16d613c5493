"""A build for the page: the outputs, how each example went, and the forms of the rules."""

from collections.abc import Sequence

from rules_dsl import compiler
from rules_dsl.backends.sheet import index_files
from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.model.ruleset import Example, Rule
from rules_dsl.page import shapes
from rules_dsl.page.editing import MOST_PROBLEMS, Desk, colours
from rules_dsl.page.forms import form_of
from rules_dsl.page.shapes import Json, Tell, in_steps


def build(desk: Desk, tell: Tell) -> Json:
    """As with the command, a failed example or chart leaves no outputs."""
    ruleset = desk.ruleset()
    figures, failures = compiler.run_examples(ruleset, in_steps(tell))
    indexes = index_files([(ruleset.name, ruleset.head.title, ruleset.version)])
    # The screen of a ruleset named `index` takes the place of the list.
    outputs = {} if failures else indexes | compiler.outputs(ruleset, figures)
    # The first line is a comment, which marks the file as generated.
    reference = outputs.get(f"{ruleset.name}.reference.md", "").partition("\n")[2]
    return {
        "name": ruleset.name,
        "title": ruleset.head.title,
        "outputs": outputs,
        "reference": shapes.as_html(reference),
        "failures": list(map(shapes.problem, failures[:MOST_PROBLEMS])),
        "examples": [
            _example(desk, example, example in figures.examples, failures)
            for example in ruleset.all(Example)
        ],
        "forms": [form_of(ruleset, rule) for rule in ruleset.all(Rule)],
    }


def _example(desk: Desk, example: Example, passed: bool, failures: Sequence[Diagnostic]) -> Json:
    whole = desk.declaration_at(example.head.span)
    own = [
        failure
        for failure in failures
        if failure.file == whole.source.path and whole.start <= failure.span.start <= whole.end
    ]
    return shapes.place(example.head.span) | {
        "title": example.head.title,
        "passed": passed,
        "text": whole.text,
        "colours": colours(whole.text),
        "failures": list(map(shapes.problem, own)),
    }
