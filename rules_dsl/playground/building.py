"""A build for the page: the outputs, how each example went, and the forms of the rules."""

from collections.abc import Sequence

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.model.ruleset import Example, Rule
from rules_dsl.playground import shapes
from rules_dsl.playground.editing import MOST_PROBLEMS, Desk, colours
from rules_dsl.playground.forms import form_of
from rules_dsl.playground.shapes import Json, Tell, in_steps
from rules_dsl.publish.sheet import hosting_files, index_files


def build(desk: Desk, tell: Tell) -> Json:
    """As with the command, a failed example or chart leaves no outputs."""
    ruleset = desk.ruleset()
    figures, failures = compiler.run_examples(ruleset, in_steps(tell))
    outputs = {} if failures else compiler.outputs(ruleset, figures)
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


def build_all(desk: Desk, tell: Tell) -> Json:
    """What `rules build` makes of the game's folder, and why it leaves out any file."""
    outputs, entries, left_out = dict[str, str](), [], []
    for path, analysis in desk.analyses().items():
        errors = [found for found in analysis.diagnostics if found.severity == "error"]
        if ruleset := analysis.ruleset:
            figures, errors = compiler.run_examples(ruleset, in_steps(tell, path.name))
            if not errors:
                outputs |= compiler.outputs(ruleset, figures)
                entries.append((ruleset.name, ruleset.head.title, ruleset.version))
        if errors:
            left_out.append({"file": path.name, "problem": shapes.problem(errors[0])})
    # The screen of a ruleset named `index` takes the place of the list.
    files = hosting_files(entries) | index_files(entries) | outputs if outputs else {}
    return {"outputs": shapes.in_base64(files), "leftOut": left_out}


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
