"""A small game for the editor's tests, and a way to put the cursor in it: `‸` marks the place."""

import textwrap

from rules_dsl.lsp.place import Place
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.project.files import resolved

GAME = """\
ruleset "Kites"
  die d6

measure length: m, km = 1000 m

value bonus = 1D + 2D
  > For a **steady** hand.

ladder wind "Wind"
  | Wind       | Lift | Gust  |
  |------------|------|-------|
  | Calm       | 0    | 1d4   |
  | Very Gusty | +2   | 2d6+1 |
  | All-Out    | +5   | 3d6   |

choice trick: Dive, Calm, "Kiss the Sky"

table drag(wind, wet: flag) "Drag"
  | Wind        | Wet | Pull | Snaps |
  |-------------|-----|------|-------|
  | Calm        | any | 1    | no    |
  | Very Gusty+ | any | 3    | yes   |

rule fly(wind, skill: code, line: 1..9 = 3) "Fly"
  > Roll against the wind.
  roll total = skill + bonus
  give height = total + wind.lift + line
  give after = wind + 1

"""

# The same game, with records, lists, loops and random tables.
CONTEST = (
    GAME
    + """\
record kite
  | Kite  | Span | Tail | Top speed |
  |-------|------|------|-----------|
  | Delta | 2    | 1d4  | 30        |
  | Box   | 3    | 2d6  | 20        |

formula half(n: whole) = floor(n / 2)

random prize
  | d66   | Prize                | Ribbon |
  |-------|----------------------|--------|
  | 11–36 | {2d4} coins          | Red    |
  | 41–66 | {2 times prize.ribbon} | Blue   |

rule contest(mine: kite, tricks: list of trick)
  track score: 0+ = 0
  for shown in tricks:
    roll gust = mine.tail
    set score = score + gust
    stop if shown is Dive
  give is_fast = mine.top_speed > score

play contest

"""
)


def place(text, game=GAME, **other_files):
    """The place of the `‸` in `game.rules`, which is the game with this text below it."""
    whole = game + textwrap.dedent(text)
    workspace, path = Workspace(), resolved("game.rules")
    for stem, other in other_files.items():
        workspace.texts[resolved(f"{stem}.rules")] = other
    workspace.texts[path] = whole.replace("‸", "")
    return Place(workspace.index(path), workspace.document(path), whole.index("‸"))


def in_game(marked, game=GAME):
    """The place of the `‸` in a stretch of the game itself."""
    assert marked.replace("‸", "") in game
    return place("", game.replace(marked.replace("‸", ""), marked, 1))
