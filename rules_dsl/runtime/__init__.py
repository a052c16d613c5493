"""What engines need at run time, in the standard library alone.

An engine carries a copy of each definition that it uses (see `codegen/python/bundle.py`), so the
helpers are named as they should read there, with a leading underscore. The compiler uses the same
code through the names below. Two habits keep a definition fit to copy:
imports have the form `from module import name`, and an f-string calls no built-in.
"""

from rules_dsl.runtime import (
    arithmetic,
    deciding,
    dice,
    items,
    members,
    notation,
    picking,
    pools,
    records,
    rolling,
    rounds,
    tables,
    values,
    work,
    writing,
)
from rules_dsl.runtime.dice import Dice, DiceTerm
from rules_dsl.runtime.values import Code, Number, Range, Refused

PastLimit = values._PastLimit

clamp = arithmetic._clamp
divide = arithmetic._divide
in_any = arithmetic._in_any
modulo = arithmetic._modulo
percent_of = arithmetic._percent_of
round_half_away = arithmetic._round
simplest = arithmetic._simplest
MOST_DIGITS = arithmetic._MOST_DIGITS
MOST_PARTS = arithmetic._MOST_PARTS

Allowance = work._Allowance
LITTLE_WORK = work._LITTLE_WORK
MOST_ROUNDS = work._MOST_ROUNDS
MOST_TABLE_ROLLS = work._MOST_TABLE_ROLLS
MOST_WORK = work._MOST_WORK
ROUND_WORK = work._ROUND_WORK
throws_of = rounds._throws

all_known = deciding._all_known
parts_of_pool = deciding._parts_of_pool

record_words = records._record_words

MOST_ITEMS = items._MOST_ITEMS
joined_lists = items._joined
copies = items._copies
matches = items._matches
some = items._some
best = picking._best
worst = picking._worst
same_faces = items._same_faces
wholes = picking._wholes
spend = work._spend
without = picking._without

member_key = members._member_key
bare_key = members._bare_key
comma_keys = members._comma_keys
with_names_whole = members._with_names_whole

NUMBER_PATTERN = notation._NUMBER
parse_code = notation._parse_code
parse_dice = notation._parse_dice
parse_number = notation._parse_number
plain_typography = notation._plain_typography

MOST_DICE = rolling._MOST_DICE
MOST_EXPLOSIONS = rolling._MOST_EXPLOSIONS
among = dice._among
exploding_faces = dice._exploding_faces
checked_dice = rolling._checked
number_of_dice = rolling._number_of_dice
pool_terms = pools._pool_terms

Box = tables._Box
cut = tables._cut

grouped = writing._grouped
json_form = writing._json_form
written = writing._written

__all__ = ["Code", "Dice", "DiceTerm", "Number", "Range", "Refused"]
