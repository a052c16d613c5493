"""The words for a call of a rule, a table or a formula, and for a changed copy of a record."""

from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import (
    Call,
    Const,
    Copy,
    Expr,
    Field,
    Local,
    Pick,
    ValueRef,
    operands_of,
)
from rules_dsl.model.types import Answer, CollectionOf, Record, is_numeric, strip_optional
from rules_dsl.model.writing import spoken, title_of
from rules_dsl.prose.binding import Binding, Said, Voice, bracketed
from rules_dsl.prose.names import takes_article
from rules_dsl.prose.terms import Term, Words, fill, header_words, listed


def called(speaker: Voice, call: Call, in_full: bool = False) -> Words:
    """The callee's title, and the arguments."""
    return [_title(speaker, call), *_given(speaker, call, in_full)]


def answer(speaker: Voice, call: Call) -> Said:
    callee = speaker.ruleset.by_name[call.name]
    if isinstance(callee, model.Rule):
        return _followed(speaker, call, ["the result of ", _title(speaker, call)])
    if isinstance(callee, model.Table) and callee.columns[1:]:
        return _followed(speaker, call, ["the entry in ", _title(speaker, call)])
    name: str = spoken(call.name) if isinstance(callee, model.NamedSet) else speaker.term(call.name)
    if isinstance(callee, model.Table):
        header = "" if callee.printed.is_grid else callee.columns[0].header
        name = Term(header_words(header)) if header else name
    elif not call.arguments:
        return Said([name], Binding.NOUN)
    if not takes_article(name):
        return _what_it_gives(speaker, call)
    is_titled = name.lower() == title_of(callee.head).lower() and call.arguments
    is_taken = speaker.ruleset.by_name.get(name.lower().replace(" ", "_"), callee) is not callee
    if isinstance(callee, model.Table) and (is_taken or not is_titled):
        return _followed(speaker, call, ["the ", name, " from ", _title(speaker, call)])
    return _followed(speaker, call, ["the ", name])


def part_of_answer(speaker: Voice, call: Call, name: Term) -> Said:
    """An output or a column of what the call gives. The only one needs no name."""
    whole = strip_optional(call.type)
    if not isinstance(whole, Answer):
        said = answer(speaker, call)
        return Said(["the ", name, " of ", *said.words], said.binding)
    if len(whole.fields) == 1:
        return _what_it_gives(speaker, call)
    return _followed(speaker, call, ["the ", name, " from ", _title(speaker, call)])


def _what_it_gives(speaker: Voice, call: Call) -> Said:
    return _followed(speaker, call, ["what ", _title(speaker, call), " gives"])


def _followed(speaker: Voice, call: Call, lead: Words) -> Said:
    given = _given(speaker, call)
    return Said([*lead, *given], Binding.CLAUSE if given and call.arguments[1:] else Binding.NOUN)


def _title(speaker: Voice, call: Call) -> str:
    return f"“{title_of(speaker.ruleset.by_name[call.name].head)}”"


def _given(speaker: Voice, call: Call, in_full: bool = False) -> Words:
    """A rule's input that is passed on under its own name is left out, unless `in_full`.

    One that has a default is still named, since the call would mean something else without it.
    """
    callee = speaker.ruleset.by_name[call.name]
    if not isinstance(callee, model.Rule):
        return [" for ", *keys(speaker, call)] if call.arguments else []
    passed = [] if in_full else [name for name, value in call.arguments if is_namesake(name, value)]
    said = _labelled(speaker, [pair for pair in call.arguments if pair[0] not in passed])
    optional = [each.name for each in callee.inputs if each.default and each.name in passed]
    if optional:
        same = ["the same ", *listed([[speaker.term(name)] for name in optional])]
        said = [*said, ", and ", *same] if said else same
    return [" with ", *said] if said else []


def keys(speaker: Voice, call: Call) -> Words:
    """The arguments of a table or a formula. The only one needs no label."""
    callee, (_, first) = speaker.ruleset.by_name[call.name], call.arguments[0]
    is_figure = isinstance(callee, model.Table) and isinstance(first, Const)
    if model.inputs_of(callee)[1:] or is_figure:
        return arguments(speaker, call)
    return speaker.at(first, Binding.WORD)


def arguments(speaker: Voice, call: Call | Pick) -> Words:
    return _labelled(speaker, list(call.arguments))


def is_namesake(name: str, value: Expr) -> bool:
    return isinstance(value, Local) and value.name == name


def _labelled(speaker: Voice, given: list[tuple[str, Expr]]) -> Words:
    said: list[Words] = []
    # Beside `speed Slow`, a bare `terrain` would seem to lack its value.
    is_mixed = not all(isinstance(v, Local | Field) and v.name == n for n, v in given)
    for name, value in given:
        label, words = [speaker.term(name)], speaker.say(value)
        if words.words == label or is_namesake(name, value):
            said.append(["this ", *label] if is_mixed else [*label])
        elif isinstance(value, Const) and value.value is None:
            said.append(["no ", *label])
        elif isinstance(value, Const):
            is_several = isinstance(value.type, CollectionOf) and value.value[1:]
            binding = Binding.SUM if is_several else Binding.NOUN
            said.append(fill("{} {}", label, bracketed(words, binding)))
        elif isinstance(value, Field | ValueRef) and _ends_in(value, name, words):
            said.append(words.words)
        else:
            said.append(fill("{} as {}", bracketed(words, Binding.SUM), label))
    return listed(said)


def _ends_in(value: Field | ValueRef, name: str, said: Said) -> bool:
    """Whether the words name the input already, as `the driver’s speed` does."""
    is_plain = isinstance(value, ValueRef) or isinstance(value.base, Local)
    return is_plain and said.binding is Binding.WORD and value.name.split("’s ")[-1] == name


def copied(speaker: Voice, copy: Copy) -> Said:
    assert isinstance(copy.type, Record)
    base = copy.base
    name = speaker.at(base, Binding.WORD) if base else [f"a new {spoken(copy.type.name)}"]
    changes = []
    for column, value in copy.changes:
        header = [Term(header_words(copy.type.headers[column]))]
        sides = operands_of(value, "+", "-") if is_numeric(value.type) else ()
        if is_namesake(column, value):
            changes.append(["this ", *header])
        elif isinstance(value, Const):
            changes.append(fill("{} {}", header, speaker.at(value, Binding.SUM)))
        elif base and sides and sides[0] == Field(base, column, sides[0].type):
            verb = "increased" if operands_of(value, "+") else "reduced"
            changes.append(fill(f"its {{}} {verb} by {{}}", header, speaker.at(sides[1])))
        else:
            changes.append(fill("its {} set to {}", header, speaker.at(value, Binding.SUM)))
    return Said(fill("{} with {}", name, listed(changes)) if changes else name, Binding.CLAUSE)
