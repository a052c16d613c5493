"""How wide text is in a terminal or a text editor, and how to pad it there."""

from typing import Literal

Alignment = Literal["left", "center", "right"]


def display_width(text: str) -> int:
    """Chinese and emoji take two columns, accents none, and a control character counts as one."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # slow to import, and most files never need it

    width = wcswidth(text)
    return len(text) if width < 0 else width


def padded(text: str, width: int, align: Alignment = "left") -> str:
    """The text with spaces up to this display width."""
    spare = max(width - display_width(text), 0)
    before = {"left": 0, "center": spare // 2, "right": spare}[align]
    return " " * before + text + " " * (spare - before)
