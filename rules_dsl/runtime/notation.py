"""Numbers, codes and dice as people write them. Each reader gives None for anything else."""

from fractions import Fraction
from re import IGNORECASE, finditer, fullmatch, split, sub
from unicodedata import normalize

from rules_dsl.runtime.arithmetic import _simplest
from rules_dsl.runtime.dice import Dice, DiceTerm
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
    """`2d6+1`, `1d8-1d4`, `4d6kh3`, `1d6!`, `4dF`, `d%` or `2d6*10`."""
    digits = "[0-9]{1,9}"
    term = rf"({digits})?d({digits}|f|%)(!?)(?:k([hl]?)({digits})?)?(?:[*x]({digits}))?|({digits})"
    text = "".join(part.strip() for part in split(r"([+*xX-])", text)).replace("+-", "-")
    if not fullmatch(rf"[+-]?(?:{term})(?:[+-](?:{term}))*", text, IGNORECASE):
        return None
    terms, modifier = [], 0
    for found in finditer(rf"([+-]?)(?:{term})", text.lower()):
        sign, number, sides, bang, end, kept, times, constant = found.groups()
        if constant:
            modifier += int(sign + constant)
            continue
        keep = 0 if end is None else int(kept or 1) * (-1 if end == "l" else 1)
        if end is not None and not keep:
            return None
        size, mark = {"f": (3, "F"), "%": (100, "%")}.get(sides) or (int(sides), "")
        scale = int(sign + (times or "1"))
        terms.append(DiceTerm(int(number or 1), size, scale, keep, bool(bang), mark))
    return Dice(tuple(terms), modifier)
