"""Prints what a call gave: one answer in full, or many at a line each."""

from collections.abc import Iterator, Sequence
from typing import Any

from rules_dsl.basics.width import display_width, padded
from rules_dsl.cli.terminal import paint, show
from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import TOTAL, Callee, RandomTable, Rule, Ruleset
from rules_dsl.model.types import Answer, strip_optional
from rules_dsl.model.writing import spoken, write
from rules_dsl.runtime import json_form


def as_json_value(callee: Callee, answer: Any) -> Any:
    if isinstance(answer, ValueError):
        return {"refused": str(answer)}
    return answer.as_dict() if isinstance(callee.type, Answer) else json_form(answer)


def show_answer(engine: Engine, callee: Callee, answer: Any) -> None:
    if not isinstance(callee.type, Answer):
        show(write(answer, callee.type))
        return
    lines = _texts(engine, callee.type, answer)
    widest = max(map(display_width, lines), default=0)
    for name, text in lines.items():
        shown = paint(text, "faint") if text == "none" else text
        show(f"{padded(name, widest)}  {shown}")


def show_in_lines(engine: Engine, callee: Callee, answers: Sequence[Any]) -> None:
    """Prints a line for each answer or refusal."""
    given, type = [answer for answer in answers if not isinstance(answer, ValueError)], callee.type
    if isinstance(type, Answer):
        texts = [_texts(engine, type, answer) for answer in given]
        lines = _as_rows(texts) if isinstance(callee, RandomTable) else _in_columns(type, texts)
    else:
        lines = (write(answer, type) for answer in given)
    for answer in answers:
        is_refused = isinstance(answer, ValueError)
        show(f"{paint('Refused:', 'error')} {answer}" if is_refused else next(lines))


def _as_rows(answers: Sequence[dict[str, str]]) -> Iterator[str]:
    """Rolls on a random table: the total, the first column, and in brackets any others."""
    widest = max((len(answer[TOTAL]) for answer in answers), default=0)
    for answer in answers:
        (_, total), (_, first), *others = answer.items()
        rest = "; ".join(f"{spoken(name)}: {text}" for name, text in others if text != "none")
        line = f"{paint(total.rjust(widest), 'faint')}  {first}"
        yield f"{line}  {paint(f'({rest})', 'faint')}" if rest else line


def _in_columns(type: Answer, answers: Sequence[dict[str, str]]) -> Iterator[str]:
    """Each value follows its name, and stands below the same one of the call before."""
    widths: dict[str, int] = {}
    for answer in answers:
        for name, text in answer.items():
            widths[name] = max(widths.get(name, 0), display_width(text))
    order = {name: place for place, name in enumerate(type.fields)}
    names = sorted(widths, key=lambda name: order.get(name, order.get(name.partition(".")[0], 0)))
    for answer in answers:
        cells = [
            f"{paint(name, 'faint')} {padded(answer[name], widths[name])}"
            if name in answer
            else " " * (display_width(name) + 1 + widths[name])
            for name in names
        ]
        yield "   ".join(cells).rstrip()


def _texts(engine: Engine, type: Answer, answer: Any) -> dict[str, str]:
    return dict(_parts(engine.ruleset, "", engine.to_model(answer, type), type))


def _parts(
    ruleset: Ruleset, prefix: str, values: dict[str, Any], whole: Answer
) -> Iterator[tuple[str, str]]:
    """Each output and each part of one, but no roll that was not made."""
    giver = ruleset.by_name.get(whole.name)
    rolls = giver.rolls if isinstance(giver, Rule) else {}
    for name, type in whole.fields.items():
        if values[name] is not None and isinstance(inner := strip_optional(type), Answer):
            yield from _parts(ruleset, f"{prefix}{name}.", values[name], inner)
        elif values[name] is not None or name not in rolls:
            yield prefix + name, write(values[name], type)
