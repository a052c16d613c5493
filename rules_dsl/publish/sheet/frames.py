"""Fills the templates that frame a Markdown or HTML file."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rules_dsl.basics.control_characters import visible
from rules_dsl.publish.sheet.document import MARKER, marked

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parent / "templates"


def fill(template: str, **values: object) -> str:
    frame = _environment().get_template(template)
    return visible(frame.render(values, marker=MARKER, marked=marked))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        autoescape=lambda name: name in ("sheet.html.j2", "index.html.j2"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
