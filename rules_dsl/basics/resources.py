"""The folders that ship with the package."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["rulesets", "schemas"]) -> Path:
    """A wheel has it inside the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
