"""Control and bidirectional characters, which can make text seem to say something else.

Tabs and line ends are not among them. Nor are the marks and joiners that Hebrew, Arabic and Hindi
need (U+200C to U+200F).
"""

import re

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """The text with a replacement character for each of them."""
    return CONTROL_CHARACTERS.sub("\ufffd", text)


def visible_json(document: str) -> str:
    """JSON that means the same, with an escape for each of them."""
    return CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", document)
