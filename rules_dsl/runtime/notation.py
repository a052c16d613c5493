"""Numbers, codes and dice as people write them. Each reader gives None for anything else."""

from fractions import Fraction
from re import finditer, fullmatch, search, split, sub
from unicodedata import normalize

from rules_dsl.runtime.arithmetic import _simplest
from rules_dsl.runtime.dice import Dice, DiceTerm, _changed_dice
from rules_dsl.runtime.values import Code, Number


def _plain_typography(text: str) -> str:
    """Pasted dashes, signs and spaces as their keyboard forms."""
    if not text.isascii():
        text = text.translate(str.maketrans("‐‑‒–—−×÷⁄\u200b\ufeff", "------*//  "))
    return " ".join(text.split())


_NUMBER = (
    r"(?:[0-9]+ )?[0-9]+/0*[1-9][0-9]*|(?:[0-9]+ ?)?[¼-¾⅐-⅞]"
    r"|(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
)


def _parse_number(text: str) -> tuple[Number, str] | None:
    """A number and the unit after it: `-2`, `×1/2`, `1½ m`, `1,250 T`, `25%`."""
    found = fullmatch(rf"(?:[*xX] ?)?([+-]?) ?({_NUMBER}) ?([^\s0-9.,/+*-][^\s.,/+*-]*)?", text)
    if not found or len(found[2]) > 200:
        return None
    sign, digits, unit = found.groups("")
    if digits.isdecimal():
        return int(sign + digits), unit
    spaced = sub("(?=[¼-¾⅐-⅞])", " ", digits.replace(",", ""))
    digits = normalize("NFKC", spaced).replace("⁄", "/")
    size = _simplest(sum(map(Fraction, digits.split())))
    return -size if sign == "-" else size, unit


def _parse_code(text: str) -> Code | None:
    """`5D`, `1D+2` or `-3D`. `-1D+2` is no code: it is unclear how far its minus reaches."""
    found = fullmatch(r"([+-]?) ?([0-9]{1,9})[Dd](?: ?([+-]) ?([0-9]{1,9}))?", text)
    if not found or (found[1] == "-" and found[3]):
        return None
    return Code(int(found[1] + found[2]), int(found[3] + found[4]) if found[3] else 0)


def _parse_dice(text: str) -> Dice | None:
    """`2d6+1`, `1d8-1d4`, `4d6kh3`, `1d6!`, `4dF`, `d%`, `2d6*10` or `reroll(2d6, 1..2)`."""
    text, calls = text.lower(), list[Dice]()
    if "@" in text or text.count("(") > 100:
        return None
    # From the inside out, each call is read and leaves `@` and its number behind.
    while found := search(r"(reroll|explode|compound) ?\( ?([^(),]*)(?:,([^()]*))?\)", text):
        dice, runs = _parse_sum(found[2], calls), found[3] and _parse_faces(found[3])
        if dice is None or (not runs and (found[3] is not None or found[1] == "reroll")):
            return None
        text = text[: found.start()] + "@" + str(len(calls)) + " " + text[found.end() :]
        calls.append(_changed_dice(dice, found[1], runs or None))
    return _parse_sum(text, calls)


def _comma_parts(text: str) -> list[str]:
    """The text between those of its commas that are in no parentheses."""
    parts, depth = list[str](), 0
    for piece in text.split(","):
        parts.append(parts.pop() + "," + piece if depth else piece)
        depth = max(depth + piece.count("(") - piece.count(")"), 0)
    return parts


def _parse_faces(text: str) -> list[tuple[int | None, int | None]]:
    """`1`, `1..2`, `9+` or a list of those."""
    runs: list[tuple[int | None, int | None]] = []
    for part in text.strip().removeprefix("[").removesuffix("]").split(","):
        found = fullmatch(r"(-?[0-9]{1,9})(?:\.\.(-?[0-9]{1,9})|(\+))?", part.strip())
        if not found:
            return []
        runs.append((int(found[1]), None if found[3] else int(found[2] or found[1])))
    return runs


def _parse_sum(text: str, calls: list[Dice]) -> Dice | None:
    digits = "[0-9]{1,9}"
    die = rf"({digits})?d({digits}|f|%)(!?!?)(?:(k[hl]?|d[hl])({digits})?)?"
    term = rf"(?:{die}|@({digits}))(?:[*x]({digits}))?|({digits})"
    text = "".join(part.strip() for part in split(r"([+*x-])", text)).replace("+-", "-")
    if not fullmatch(rf"[+-]?(?:{term})(?:[+-](?:{term}))*", text):
        return None
    terms: list[DiceTerm] = []
    modifier: Number = 0
    for found in finditer(rf"([+-]?)(?:{term})", text):
        sign, number, sides, bangs, end, kept, call, times, constant = found.groups()
        scale = int(sign + (times or constant or "1"))
        if constant:
            modifier += scale
        elif call:
            terms += (calls[int(call)] * scale).terms
            modifier += calls[int(call)].modifier * scale
        elif end and not int(kept or 1):
            return None
        else:
            size, mark = {"f": (3, "F"), "%": (100, "%")}.get(sides) or (int(sides), "")
            keep = int(kept or 1) * {"k": 1, "kh": 1, "kl": -1}.get(end, 0)
            drop = int(kept or 1) * {"dl": 1, "dh": -1}.get(end, 0)
            marks = bool(bangs), mark, drop, bangs == "!!"
            terms.append(DiceTerm(int(number or 1), size, scale, keep, *marks))
    return Dice(tuple(terms), modifier)
