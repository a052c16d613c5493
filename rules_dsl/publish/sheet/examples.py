"""Words a worked example with its computed results, and what a chart computes."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rules_dsl.model.expressions import Const, Expr, Field, Local, conjuncts, operands_of
from rules_dsl.model.figures import ExampleFigures, ExpectFigures, RunFigures
from rules_dsl.model.ruleset import BRACES_ROLL, Chart, Example, RandomTable, Rule, Ruleset, Show
from rules_dsl.model.steps import Expect, Loop, Run
from rules_dsl.model.types import Answer, is_numeric, is_set_or_list, item_of, strip_optional
from rules_dsl.prose import Words, listed, term, words
from rules_dsl.prose.calls import called
from rules_dsl.prose.speaker import Speaker
from rules_dsl.publish.sheet.document import Block, Card, Item, Listing, Paragraph, sentence
from rules_dsl.publish.sheet.notes import paragraphs
from rules_dsl.publish.sheet.steps import full_stop
from rules_dsl.publish.sheet.strategies import aim_words
from rules_dsl.runtime import grouped

_MOST_VALUES = 10


def example_card(example: Example, ruleset: Ruleset, figures: ExampleFigures | None) -> Card:
    # The figures of a repeated example are those of its first case only, and would mislead.
    lines = figures.lines if figures and figures.cases == 1 else ()
    runs = {line.run: line for line in lines if isinstance(line, RunFigures)}
    texts = {line.expect: line.texts for line in lines if isinstance(line, ExpectFigures)}
    items = [Item(sentence(_loop(loop, ruleset))) for loop in example.loops]
    for line in example.lines:
        if isinstance(line, Run):
            results = _results(runs.get(line), ruleset)
            items.append(Item(sentence([*_run(line, ruleset), "."]), results))
        elif not _repeats_results(line, runs):
            items.append(Item(sentence(_expectation(line, ruleset, texts.get(line, ())))))
    blocks: tuple[Block, ...] = (*paragraphs(example.head.notes, ruleset), Listing(tuple(items)))
    return Card(f"Example: {example.head.title}", blocks, in_contents=False)


def chart_recipe(chart: Chart, ruleset: Ruleset) -> Paragraph:
    def after(runs: tuple[Run, ...], shows: Iterable[Show]) -> Words:
        played = listed([_run(run, ruleset) for run in runs], "and then")
        shown = listed([words(show.expr, ruleset) for show in shows])
        return [*shown, ", after ", *played] if played else shown

    opening = "Each point is " if chart.is_graph else "Each cell is "
    if chart.shows[1:]:
        opening = "The lines are " if chart.is_graph else "The columns are "
    groups = [after(*group) for group in groupby(chart.shows, lambda show: show.runs)]
    shown = [word for group in groups for word in ["; and ", *group]][1:]
    return Paragraph(sentence(full_stop([opening, *shown])))


def _loop(loop: Loop, ruleset: Ruleset) -> Words:
    labels = [[label] for label in loop.labels]
    values = listed(labels)
    if len(labels) > _MOST_VALUES:
        values = [f"{len(labels):,} values from {loop.labels[0]} to {loop.labels[-1]}"]
    return ["For each ", term(loop.name, ruleset), ": ", *values, "."]


def _run(run: Run, ruleset: Ruleset) -> Words:
    callee, rolled, chosen = ruleset.by_name[run.call.name], list[Words](), list[Words]()
    for roll in run.rolled:
        is_repeated = isinstance(callee, Rule) and roll.name in callee.repeated
        throws = _items(roll.value) if is_repeated else (roll.value,)
        fell = [word for throw in throws for word in [" then ", *_throw(throw, ruleset)]][1:]
        is_braces = isinstance(callee, RandomTable) and roll.name == BRACES_ROLL
        name = "the rolls inside its text" if is_braces else term(roll.name, ruleset)
        is_decision = isinstance(callee, Rule) and roll.name in callee.decisions
        (chosen if is_decision else rolled).append([*fell, " for ", name])
    said = called(Speaker(ruleset), run.call, in_full=True)
    said += [", with best play ", *aim_words(run.aim, ruleset)] if run.aim else []
    said += [", rolling ", *listed(rolled)] if rolled else []
    return [*said, ", choosing ", *listed(chosen)] if chosen else said


def _items(throws: Expr) -> tuple[Expr, ...]:
    if isinstance(throws, Const) and throws.value:
        return tuple(Const(value, item_of(throws.type)) for value in throws.value)
    return operands_of(throws, "list") or (throws,)


def _throw(fell: Expr, ruleset: Ruleset) -> Words:
    """One supplied roll in words. A pool's faces are bracketed."""
    said = words(fell, ruleset)
    return ["(", *said, ")"] if is_set_or_list(fell.type) else said


def _results(figures: RunFigures | None, ruleset: Ruleset) -> tuple[Item, ...]:
    if figures is None:
        return ()
    if figures.refusal is not None:
        return (Item(sentence([figures.refusal], lead="Not allowed:")),)
    results: Words = []
    answer = figures.run.call.type
    fields = answer.fields if isinstance(answer, Answer) else {}
    for name, text in figures.outputs.items():
        if text != "none":
            is_amount = is_numeric(strip_optional(fields.get(name, answer)))
            results += [term(name, ruleset), f" {grouped(text) if is_amount else text}", "; "]
    plain = {name for name, type in fields.items() if not isinstance(strip_optional(type), Answer)}
    is_partial = not plain <= figures.outputs.keys()
    lead = "However the dice fall:" if is_partial else "Result:"
    return (Item(sentence([*results[:-1], "."], lead)),) if results else ()


def _repeats_results(expect: Expect, runs: dict[Run, RunFigures]) -> bool:
    """Whether an expectation only states results that are printed above it."""
    figures = runs.get(expect.runs[-1]) if expect.runs else None
    if figures is None or expect.condition is None:
        return figures is not None
    return all(_states_output(part, figures) for part in conjuncts(expect.condition))


def _states_output(test: Expr, figures: RunFigures) -> bool:
    if sides := operands_of(test, "is"):
        output, stated = sides
        is_figure = isinstance(stated, Const) and stated.value is not None
        return is_figure and _states_output(output, figures)
    if negated := operands_of(test, "not"):
        return _states_output(negated[0], figures)
    if isinstance(test, Field) and isinstance(test.base, Local):
        return test.base.name == figures.run.name and test.name in figures.outputs
    return isinstance(test, Local) and test.name == figures.run.name and bool(figures.outputs)


def _expectation(expect: Expect, ruleset: Ruleset, computed: Sequence[str]) -> Words:
    if expect.condition is None:
        return ["That is not allowed."]
    said = Speaker(ruleset).test(expect.condition).words
    is_exact = all(operands_of(test, "is") for test in conjuncts(expect.condition))
    if computed and not (is_exact and all(t in said or grouped(t) in said for t in computed)):
        said = [*said, " (computed: ", *listed([[grouped(text)] for text in computed]), ")"]
    return full_stop(["Then " if expect.runs else "It holds that ", *said])
