"""An author's name as a noun. Its type and a few closed classes of English words decide."""

from functools import lru_cache

from rules_dsl.model import types
from rules_dsl.model.expressions import Local
from rules_dsl.model.ruleset import Rule, Ruleset, inputs_of
from rules_dsl.model.types import Answer, CollectionOf, Named, RangeOf, Record
from rules_dsl.prose.terms import Words, term

_POSSESSIVES = {
    **{"mine": "my", "ours": "our", "yours": "your", "his": "his", "hers": "her"},
    **{"theirs": "their", "me": "my", "us": "our", "you": "your", "them": "their"},
}
_PREPOSITIONS = {
    *("about", "after", "against", "as", "at", "before", "by", "down", "every", "for", "from"),
    *("in", "into", "of", "off", "on", "over", "per", "to", "under", "up", "with", "without"),
}
_DETERMINERS = {
    *_POSSESSIVES,
    *_POSSESSIVES.values(),
    *("a", "all", "an", "another", "any", "both", "each", "either", "its", "no", "some"),
    *("fewer", "less", "many", "more", "most", "much"),
    *("that", "the", "these", "this", "those", "we", "they", "what", "which", "who", "whose"),
}
_PARTICIPLES = {"built", "chosen", "drawn", "found", "given", "kept", "left", "met", "taken"}


def takes_article(name: str) -> bool:
    """Whether `the` can stand before it, as it cannot before `my rig`, `flee at` or `side b`."""
    first, last = name.lower().split()[0], name.lower().split()[-1]
    is_label = len(last) == 1 or last[-1].isdigit()
    if name in _PARTICIPLES:
        return False
    return not (is_label or first in _DETERMINERS or {first, last} & _PREPOSITIONS)


def is_thing(type: types.Type) -> bool:
    return isinstance(types.strip_optional(type), Named | Record | Answer | CollectionOf | RangeOf)


def noun(local: Local, ruleset: Ruleset) -> Words:
    """A thing has its article, `the rig`. An amount goes without, as in `add burn to heat`."""
    name = term(local.name, ruleset)
    has_article = is_thing(local.type) and takes_article(name)
    return ["the ", name] if has_article and f"the_{local.name}" not in _names(ruleset) else [name]


def possessor(local: Local, ruleset: Ruleset) -> Words:
    """A name before `’s`. A pronoun or a letter needs its kind: `their rig`, `result a`."""
    type = types.strip_optional(local.type)
    kind = type.name if isinstance(type, Named | Record) else "result"
    whose = _POSSESSIVES.get(local.name)
    if is_thing(type) and (whose or len(local.name) == 1):
        longer = f"{whose}_{kind}" if whose else f"{kind}_{local.name}"
        if longer not in _names(ruleset) and len(_pronouns(ruleset, whose)) < 2:
            return [term(longer, ruleset)]
    return noun(local, ruleset)


def _pronouns(ruleset: Ruleset, whose: str | None) -> list[str]:
    return [name for name, its in _POSSESSIVES.items() if its == whose and name in _names(ruleset)]


@lru_cache(maxsize=4)
def _names(ruleset: Ruleset) -> set[str]:
    """Every input and local name. Words that are added must not turn one into another."""
    inputs = {given.name for item in ruleset.declarations for given in inputs_of(item)}
    return inputs.union(*(rule.locals for rule in ruleset.all(Rule)))
