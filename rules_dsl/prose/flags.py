"""A flag as a statement. A name that is not a known verb or state is quoted in a fixed frame."""

from functools import lru_cache

from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.prose.terms import Term, Words, term

# Verbs whose `-s` form is far likelier than a plural as the first word of a flag.
_VERBS = (
    *("arrive", "break", "burn", "catch", "collapse", "crash", "die", "dodge", "end", "escape"),
    *("explode", "fail", "fall", "fit", "flee", "get", "go", "hit", "ignore", "kill", "land"),
    *("lose", "miss", "need", "pass", "reach", "resist", "see", "sink", "stop", "succeed"),
    *("surrender", "survive", "take", "win"),
)
_NEGATIONS = {
    **{"is": "is not", "was": "was not", "can": "cannot", "has": "does not have"},
    **{"may": "may not", "must": "need not", "will": "will not"},
}
_ACTIONS = {
    verb + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s"): f"does not {verb}"
    for verb in _VERBS
}
_NOUN_ENDS = ("tion", "sion", "ment", "ship")
_STATES = (
    *("alive", "asleep", "awake", "blind", "blown", "broken", "caught", "critical", "dead"),
    *("flung", "frozen", "hidden", "hurt", "lost", "prone", "ready", "safe", "shaken", "stuck"),
    *("unconscious", "won"),
)


def predicate(name: str, holds: bool = True) -> Term | None:
    """`is wet`, or `is not wet`, if the name begins with a verb that can be negated."""
    verb, _, rest = name.partition(" ")
    negation = _ACTIONS.get(verb) or (rest and _NEGATIONS.get(verb))
    if not negation:
        return None
    if verb in ("is", "was") and rest.isalpha() and rest.endswith(_NOUN_ENDS):
        rest = f"{'an' if rest[0] in 'aeio' else 'a'} {rest}"
    return Term(f"{verb if holds else negation} {rest}".rstrip())


def is_state(name: str) -> bool:
    """Whether the name can follow `if` alone, as `roped` can and `advantage` cannot."""
    return name in _STATES or (name.isalpha() and name.endswith("ed") and not name.endswith("eed"))


def of_owner(name: Term, holds: bool) -> Words:
    """What follows the flag's owner: `crashes`, `counts as prone` or `is marked reshuffle`."""
    if said := predicate(name, holds):
        return [said]
    if is_state(name):
        return ["counts as " if holds else "does not count as ", name]
    return ["is marked " if holds else "is not marked ", name]


def on_its_own(name: str, holds: bool, ruleset: Ruleset) -> Words:
    """A flag without an owner: `it lands`, `it counts as won` or `advantage applies`."""
    said = term(name, ruleset)
    if name in _decisions(ruleset):
        return ["the choice for ", said, " is yes" if holds else " is no"]
    if predicate(said) or is_state(said):
        return ["it ", *of_owner(said, holds)]
    return [said, " applies" if holds else " does not apply"]


@lru_cache(maxsize=4)
def _decisions(ruleset: Ruleset) -> set[str]:
    """The names that stand for a decision wherever they are used."""
    decided, others = set[str](), set[str]()
    for rule in ruleset.all(Rule):
        decided |= rule.decisions
        others |= {*rule.locals, *(given.name for given in rule.inputs)} - rule.decisions
    return decided - others
