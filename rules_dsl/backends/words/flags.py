"""What the name of a flag says of itself. Any other flag "is yes" or "is no"."""

from rules_dsl.backends.words.terms import Term

_DENIALS = {
    "is": "is not",
    "was": "was not",
    "can": "cannot",
    "will": "will not",
    "needs": "does not need",
}
_STATES = ("alive", "asleep", "awake", "broken", "dead", "hidden", "lost", "prone", "won")


def predicate(name: str, holds: bool = True) -> Term | None:
    """`is wet`, or `is not wet`, if the name begins with such a verb."""
    verb, _, rest = name.partition(" ")
    if verb not in _DENIALS or not rest:
        return None
    return Term(name if holds else f"{_DENIALS[verb]} {rest}")


def is_state(name: str) -> bool:
    """Whether the name can follow `if` alone, as `roped` can and `advantage` cannot."""
    return name in _STATES or (name.isalpha() and name.endswith("ed") and not name.endswith("eed"))
