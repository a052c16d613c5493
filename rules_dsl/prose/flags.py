"""Words a flag whose name is a predicate or a state. Any other flag "is yes" or "is no"."""

from rules_dsl.prose.terms import Term

_NEGATIONS = {
    "is": "is not",
    "was": "was not",
    "can": "cannot",
    "has": "does not have",
    "may": "may not",
    "must": "need not",
    "will": "will not",
    "needs": "does not need",
}
_NOUN_ENDS = ("tion", "sion", "ment", "ship")
_STATES = ("alive", "asleep", "awake", "broken", "dead", "hidden", "lost", "prone", "won")


def predicate(name: str, holds: bool = True) -> Term | None:
    """`is wet`, or `is not wet`, if the name begins with a verb that can be negated."""
    verb, _, rest = name.partition(" ")
    if verb not in _NEGATIONS or not rest:
        return None
    if verb in ("is", "was") and rest.isalpha() and rest.endswith(_NOUN_ENDS):
        rest = f"{'an' if rest[0] in 'aeio' else 'a'} {rest}"
    return Term(f"{verb if holds else _NEGATIONS[verb]} {rest}")


def is_state(name: str) -> bool:
    """Whether the name can follow `if` alone, as `roped` can and `advantage` cannot."""
    return name in _STATES or (name.isalpha() and name.endswith("ed") and not name.endswith("eed"))
