"""A strategy's table, and the line that says what it is best for."""

from dataclasses import replace

from rules_dsl.model.decisions import aim_in_words, side_of
from rules_dsl.model.figures import StrategyFigures
from rules_dsl.model.ruleset import Ruleset, Strategy
from rules_dsl.model.steps import Aim
from rules_dsl.prose import Words, capitalised, listed, term, words
from rules_dsl.publish.sheet.document import Paragraph, SheetCell, SheetColumn, SheetTable, sentence


def strategy_table(figures: StrategyFigures, ruleset: Ruleset) -> SheetTable:
    headers = [capitalised(term(name, ruleset)) for name in (*figures.columns, figures.decision)]
    columns = [SheetColumn(header, is_key=True) for header in headers[:-1]]
    rows = tuple(tuple(map(SheetCell, texts)) for texts in figures.texts)
    return SheetTable((*columns, SheetColumn(headers[-1])), rows)


def aim_line(strategy: Strategy, ruleset: Ruleset) -> Paragraph:
    aim = strategy.run.aim
    assert aim
    if side_of(aim, strategy.decision) == "against":
        aim = replace(aim, end="least" if aim.end == "most" else "most", against=())
    reply = ", against the best reply." if aim is not strategy.run.aim else "."
    return Paragraph(sentence(["Best play, ", *aim_words(aim, ruleset), reply]))


def aim_words(aim: Aim, ruleset: Ruleset) -> Words:
    said = [f"for the {aim_in_words(aim.end, aim.goal.type)} ", *words(aim.goal, ruleset)]
    against, usual = (listed([[term(n, ruleset)] for n in own]) for own in (aim.against, aim.usual))
    said += [", against ", *against] if aim.against else []
    return [*said, ", with ", *usual, " as usual"] if aim.usual else said
