"""Translates dice from the notation of Obsidian's Dice Roller and of Foundry."""

import re

from rules_dsl.runtime import MOST_EXPLOSIONS

_TEST = r"[=<>]\d{1,9}"
_TERM = re.compile(
    rf"(\d{{0,9}})[dD](\d{{1,9}})(?:r({_TEST}))?"
    rf"(?:(!{MOST_EXPLOSIONS}|!!{MOST_EXPLOSIONS - 1})({_TEST})?)?([kd][hl]\d{{1,9}})?"
)
_SUM = re.compile(r"(?:d(?: ?\* ?\d+)?|\d+)(?: ?[-+] ?(?:d(?: ?\* ?\d+)?|\d+))*")


def dice_of(formula: str) -> str | None:
    """The dice as a rule file spells them, if they mean the same there."""
    formula = re.sub("([dD])%", r"\g<1>100", formula.strip())
    formula = re.sub(r"(?<=\d)([kd][hl])(?!\d)", r"\g<1>1", formula)
    if not _SUM.fullmatch(_TERM.sub("d", formula)):
        return None
    spaced = re.sub(r" ?([-+*]) ?", r" \1 ", formula)
    return _TERM.sub(_term, spaced)


def _term(found: re.Match[str]) -> str:
    number, sides, rerolled, bangs, exploding, kept = found.groups("")
    marks = "" if exploding else bangs.rstrip("0123456789")
    dice = f"{number}d{sides}{marks}{kept}"
    if dice in ("d66", "1d66"):
        dice = "dice(1, 66)"  # in that notation, d66 is one die
    if rerolled:
        dice = f"reroll({dice}, {_faces(rerolled)})"
    if exploding:
        dice = f"{'compound' if '!!' in bangs else 'explode'}({dice}, {_faces(exploding)})"
    return dice


def _faces(test: str) -> str:
    face = int(test[1:])
    return {"=": str(face), "<": f"1..{face - 1}", ">": f"{face + 1}+"}[test[0]]
