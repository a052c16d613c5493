"""Draws the icon of installed screens and of the playground: `python scripts/draw_icon.py`."""

from pathlib import Path

import typst

from rules_dsl.publish import hosting

# The die stays within the middle 80%, since a phone may cut the icon to a circle.
DRAWING = b"""
#set page(width: 512pt, height: 512pt, margin: 0pt, fill: rgb("#1f3a56"))
#let pip(at) = place(center + horizon, dx: at, dy: at, circle(radius: 28pt, fill: rgb("#1f3a56")))
#place(center + horizon, rotate(-12deg, box(
  width: 292pt, height: 292pt, radius: 58pt, fill: rgb("#fdfcf9"),
  (-74pt, 0pt, 74pt).map(pip).join()
)))
"""

picture = typst.compile(DRAWING, format="png", ppi=72)
assert isinstance(picture, bytes)
Path(hosting.__file__).with_name("icon.png").write_bytes(picture)
