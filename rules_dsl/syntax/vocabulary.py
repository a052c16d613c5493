"""The words that the language itself supplies, each with the sentence that an editor shows.

The scanner, the messages, the editor and the Pygments lexer all read these tables. Tests hold the
grammar, the checker and the TextMate grammar to them.
"""

DECLARATIONS = {
    "ruleset": "Opens the file, and gives the game its title.",
    "section": "A heading on the sheets.",
    "measure": "A kind of quantity with its units, as in `measure length: m, km = 1000 m`.",
    "value": "A constant, as in `value top_speed = 12`.",
    "choice": "Named options that have no order.",
    "ladder": "Named steps that rise down the page. `step + 1` is the next one.",
    "bands": "A ladder whose second column holds ranges. Call it to find the step for a number.",
    "table": "A table with exactly one row for every combination of its inputs.",
    "rule": "Steps that may roll dice and give outputs.",
    "example": "A worked example. It runs as a test, and the reference prints it.",
    "chart": "A table that the build works out and prints on the sheets.",
    "ruling": "Notes on how you read an unclear source.",
    "amend": "Changes some rows of a set or table in the ruleset that this one extends.",
    "replace": "Swaps a declaration of the ruleset that this one extends for the one that follows.",
    "hidden": "Keeps the declaration that follows off the cheat sheet.",
}

_RUN = {
    "run": "Calls a rule. The lines below can use its outputs by name.",
    "rolled": "Supplies real dice to the `run` above, as in `rolled total = 6`.",
}

# The words that start an indented line, by the declaration that holds it.
LINE_STARTS = {
    "ruleset": {
        "version": "The version that the sheets print.",
        "source": "Where these rules come from.",
        "license": "The terms on which others may use these rules.",
        "die": "The die that a code such as `3D+1` counts, as in `die d6`.",
        "extends": "Starts from another ruleset, so that this file holds only the house rules.",
        "include": "Adds the declarations of a file that has no `ruleset` line.",
    },
    "rule": {
        "give": "Sets an output, as in `give damage = 3`.",
        "roll": "Rolls dice and names their total, as in `roll hit = 2d6`.",
        "pool": "Rolls dice and keeps each face, as in `pool hand = 5d6`.",
        "require": 'Refuses the call unless a condition holds: `require fuel > 0, "No fuel."`',
        "if": "Takes the steps below it only when a condition holds.",
        "else": "What happens when no condition above holds.",
    },
    "example": {
        "for": "Repeats the example for each value of a set, a range or a list.",
        **_RUN,
        "expect": "A condition that must hold, or `refused`.",
    },
    "chart": {
        "rows": "Gives the chart a row for each value, as in `rows bonus in 0..5`.",
        "columns": "Gives the chart a column for each value, as in `columns bonus in 0..5`.",
        **_RUN,
        "show": "What each cell holds, as in `show chance(total >= 10)`.",
    },
}

KEYWORDS = DECLARATIONS | {
    word: sentence for words in LINE_STARTS.values() for word, sentence in words.items()
}

PREFIXES = ("replace", "hidden")
SET_KINDS = ("choice", "ladder", "bands")
CALLABLE_KINDS = ("rule", "table", "bands")
NAMED_KINDS = ("value", "measure", *SET_KINDS, "table", "rule")
OPENS_A_BLOCK = ("if", "else")

# A whole line that starts with each keyword, for messages.
SHAPES = {
    "ruleset": 'ruleset "My Game"',
    "section": 'section "Movement"',
    "measure": "measure length: m, km = 1000 m",
    "value": "value top_speed = 5",
    "choice": "choice weather: Sun, Rain",
    "ladder": "ladder rank: Novice, Veteran",
    "bands": 'bands result(0+) "Title"',
    "table": "table loot(face: 1..6)",
    "rule": "rule attack(skill: whole, bonus: whole = 0)",
    "example": 'example "A close call"',
    "chart": 'chart "Chance to hit"',
    "ruling": 'ruling "Ties"',
    "amend": "amend weapon",
    "version": 'version "1.0"',
    "source": 'source "My Game, page 12"',
    "license": 'license "CC BY 4.0"',
    "die": "die d6",
    "extends": 'extends "base.rules"',
    "include": 'include "gear.rules"',
    "give": "give damage = strength + 2",
    "roll": "roll total = 2d6 + 1",
    "pool": "pool hand = 5d6",
    "require": 'require speed > 0, "The speed must be above 0."',
    "if": "if total >= 7:",
    "else": "else:",
    "run": "run attack(skill = 3)",
    "rolled": "rolled total = 7",
    "expect": "expect damage is 4",
    "for": "for level in 1..5",
    "rows": "rows level in 1..5",
    "columns": "columns bonus in [0, 1, 2]",
    "show": "show chance(total >= 7)",
}

BEFORE_OPERAND = ("if", "not", "yes", "no", "none")
AFTER_OPERAND = ("is", "is not", "and", "or", "or else", "in", "not in", "mod", "then", "else")

TYPES = {
    "whole": "A whole number, such as `3` or `-1`.",
    "number": "An exact number, such as `2.5` or `1/4`.",
    "percent": "A percentage, such as `25%`.",
    "flag": "`yes` or `no`.",
    "text": "Words in quotes.",
    "code": "A count of the ruleset's die with pips, such as `3D+2`.",
    "dice": "Dice that are still to be rolled, such as `2d6+1`.",
}

FUNCTIONS = {
    "min": "The smallest of the values.",
    "max": "The largest of the values.",
    "abs": "The number without its sign.",
    "floor": "Rounds down to a whole number.",
    "ceil": "Rounds up to a whole number.",
    "round": "Rounds to the nearest whole number; a half goes away from zero.",
    "clamp": "The first value, held between the other two.",
    "sum": "The total of a pool's faces, or of a set of numbers.",
    "count": "How many faces or items there are, or how many match a value or a range.",
    "lowest": "The low end of a range, pool or set. With a count, the sum of that many worst dice.",
    "highest": "The top end of a range, pool or set. With a count, the sum of that many best dice.",
    "percent": "A number as a percentage.",
    "dice": "So many dice, with so many sides.",
    "explode": "The same dice, each rolled again and added when it shows its top face.",
    "text": "A value, or a word that could be a member, as text.",
    "chance": "The exact chance that a condition holds, over the dice that were not supplied.",
    "average": "The exact mean of a number, over the dice that were not supplied.",
}
STATISTICS = ("chance", "average")

KEY_WORDS = {
    "any": "Matches every value of this input.",
    "otherwise": "In the last row, matches whatever the rows above leave.",
}
