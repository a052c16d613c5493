"""Dice as Foundry and as Obsidian's Dice Roller spell them, or None for those that they lack."""

from collections.abc import Callable

from rules_dsl.runtime import MOST_EXPLOSIONS, Dice, DiceTerm

_MOST_FOUNDRY_DICE = 999
# The plugin lists the faces of a die before it rolls one.
_MOST_ROLLER_SIDES = 1_000_000


def foundry_formula(dice: Dice) -> str | None:
    return _sum(_without_fate(dice, lambda term: bool(term.rerolls)), _foundry_term)


def roller_formula(dice: Dice) -> str | None:
    """The plugin takes `4dF` for the symbol dice of another game."""
    return _sum(_without_fate(dice, lambda term: True), _roller_term)


def _sum(dice: Dice, spell: Callable[[DiceTerm, str, str], str | None]) -> str | None:
    """The formula, which never starts with a sign, since the plugin could not read that.

    `spell` takes a term, and the comparisons for its rerolls and for its explosions.
    """
    parts: list[tuple[bool, str]] = []
    for term in dice.terms:
        if not term.number or not term.times:
            continue
        reroll, explode = (_comparison(f, term.sides) for f in (term.rerolls, term.explodes_on))
        if reroll is None or explode is None or (term.keep and term.drop) or not _counted(term):
            return None
        if (text := spell(term, reroll, explode)) is None:
            return None
        factor = f"*{abs(term.times)}" if abs(term.times) > 1 else ""
        parts.append((term.times < 0, text + factor))
    if dice.modifier:
        parts.append((dice.modifier < 0, str(abs(dice.modifier))))
    parts.sort(key=lambda part: part[0])
    if not parts or parts[0][0]:
        parts.insert(0, (False, "0"))
    return parts[0][1] + "".join(f" {'-' if minus else '+'} {text}" for minus, text in parts[1:])


def _without_fate(dice: Dice, is_wanted: Callable[[DiceTerm], bool]) -> Dice:
    """Rewrites the Fate dice for which `is_wanted` holds as d3 − 2."""
    terms, modifier = [], dice.modifier
    for term in dice.terms:
        if term.mark == "F" and not term.explodes and is_wanted(term):
            modifier -= 2 * _counted(term) * term.times
            rerolls = tuple((low + 2, high + 2) for low, high in term.rerolls)
            term = term._replace(mark="", rerolls=rerolls)
        terms.append(term)
    return Dice(tuple(terms), modifier)


def _counted(term: DiceTerm) -> int:
    """How many dice count, if no explosion adds any."""
    return max(min(abs(term.keep) or term.number, term.number) - abs(term.drop), 0)


def _kept(term: DiceTerm) -> str:
    """The `kh` or `kl` suffix that keeps the dice which count."""
    if _counted(term) == term.number:
        return ""
    return f"{'kh' if term.keep > 0 or term.drop > 0 else 'kl'}{_counted(term)}"


def _comparison(faces: tuple[tuple[int, int], ...], sides: int) -> str | None:
    """The one comparison that matches just these faces, as both programs need, if there is one."""
    if not faces:
        return ""
    (low, high), *others = faces
    if others:
        return None
    if low == high:
        return f"={low}"
    return f"<{high + 1}" if low == 1 else f">{low - 1}" if high == sides else None


def _foundry_term(term: DiceTerm, reroll: str, explode: str) -> str | None:
    if (term.explodes and term.mark == "F") or term.number > _MOST_FOUNDRY_DICE:
        return None
    if term.explodes and not term.compounds and (term.keep or term.drop):
        # Foundry loses the number of a modifier whose letters touch those of another.
        explode = explode or f"={term.sides}"
    die = "df" if term.mark == "F" else f"d{term.sides}"
    die += (f"r{reroll}" if reroll else "") + (f"x{explode}" if term.explodes else "")
    if term.compounds and _kept(term):
        return "{" + ",".join([f"1{die}"] * term.number) + "}" + _kept(term)
    if not term.explodes or term.compounds:
        return f"{term.number}{die}{_kept(term)}"
    # Each explosion adds a die, so keeping and dropping do not come to the same.
    chosen = {"kh": term.keep, "kl": -term.keep, "dl": term.drop, "dh": -term.drop}
    return f"{term.number}{die}" + "".join(f"{how}{n}" for how, n in chosen.items() if n > 0)


def _roller_term(term: DiceTerm, reroll: str, explode: str) -> str | None:
    if term.mark == "F" or term.sides > _MOST_ROLLER_SIDES:
        return None
    if (term.keep or term.drop) and term.explodes and not term.compounds:
        return None
    text = f"{term.number}d{term.sides}" + (f"r{reroll}" if reroll else "")
    if term.explodes:
        # A die explodes only once unless it is told how often, and `!!` once more than it is told.
        text += f"!!{MOST_EXPLOSIONS - 1}" if term.compounds else f"!{MOST_EXPLOSIONS}"
    return text + explode + _kept(term)
