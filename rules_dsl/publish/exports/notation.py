"""Dice as Foundry and as Obsidian's Dice Roller spell them, or None for those that they lack."""

from collections.abc import Callable

from rules_dsl.runtime import MOST_EXPLOSIONS, Dice, DiceTerm

_MOST_FOUNDRY_DICE = 999
# The plugin lists the faces of a die before it rolls one.
_MOST_ROLLER_SIDES = 1_000_000

_Faces = tuple[tuple[int, int], ...]


def foundry_formula(dice: Dice) -> str | None:
    return _sum(_without_fate(dice, lambda term: bool(term.rerolls)), _foundry_term)


def roller_formula(dice: Dice) -> str | None:
    """The plugin takes `4dF` for the symbol dice of another game."""
    return _sum(_without_fate(dice, lambda term: True), _roller_term)


def _sum(dice: Dice, spell: Callable[[DiceTerm], str | None]) -> str | None:
    """It starts with no sign, which the plugin could not read."""
    parts: list[tuple[bool, str]] = []
    for term in dice.terms:
        if not term.number or not term.times:
            continue
        if (text := spell(term)) is None:
            return None
        parts.append(
            (term.times < 0, text + (f"*{abs(term.times)}" if abs(term.times) > 1 else ""))
        )
    if dice.modifier:
        parts.append((dice.modifier < 0, str(abs(dice.modifier))))
    parts.sort(key=lambda part: part[0])
    if not parts or parts[0][0]:
        parts.insert(0, (False, "0"))
    return parts[0][1] + "".join(f" {'-' if minus else '+'} {text}" for minus, text in parts[1:])


def _without_fate(dice: Dice, is_wanted: Callable[[DiceTerm], bool]) -> Dice:
    """A Fate die is a d3 less 2."""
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
    """The dice that count, as a number to keep."""
    if _counted(term) == term.number:
        return ""
    return f"{'kh' if term.keep > 0 or term.drop > 0 else 'kl'}{_counted(term)}"


def _test(faces: _Faces, sides: int) -> str | None:
    """Both programs test a face by one comparison."""
    (low, high), *others = faces
    if others:
        return None
    if low == high:
        return f"={low}"
    return f"<{high + 1}" if low == 1 else f">{low - 1}" if high == sides else None


def _foundry_term(term: DiceTerm) -> str | None:
    reroll = _test(term.rerolls, term.sides) if term.rerolls else ""
    explode = _test(term.explodes_on, term.sides) if term.explodes_on else ""
    is_odd = (term.keep and term.drop) or (term.explodes and term.mark == "F")
    if reroll is None or explode is None or is_odd or term.number > _MOST_FOUNDRY_DICE:
        return None
    if not _counted(term):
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


def _roller_term(term: DiceTerm) -> str | None:
    reroll = _test(term.rerolls, term.sides) if term.rerolls else ""
    explode = _test(term.explodes_on, term.sides) if term.explodes_on else ""
    if reroll is None or explode is None or term.mark == "F" or term.sides > _MOST_ROLLER_SIDES:
        return None
    is_chosen = bool(term.keep or term.drop)
    if (term.keep and term.drop) or (is_chosen and term.explodes and not term.compounds):
        return None
    if not _counted(term):
        return None
    text = f"{term.number}d{term.sides}" + (f"r{reroll}" if reroll else "")
    if term.explodes:
        # A die explodes only once unless it is told how often, and `!!` once more than it is told.
        text += f"!!{MOST_EXPLOSIONS - 1}" if term.compounds else f"!{MOST_EXPLOSIONS}"
    return text + explode + _kept(term)
