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
    "die": "A die with faces of its own, as in `die mild: 2, 3, 3, 4`.",
    "deck": "Cards to draw from, as in `deck omen: Raven, 3 times Cloud`.",
    "table": "A table with exactly one row for every combination of its inputs.",
    "record": "A stat block. Its rows are presets, to use as they are or to copy with changes.",
    "formula": "One line of arithmetic, as in `formula half(n: whole) = floor(n / 2)`.",
    "random": "A table that rolls its own dice, and whatever its cells hold between braces.",
    "rule": "Steps that may roll dice and give outputs.",
    "example": "A worked example. It runs as a test, and the reference prints it.",
    "chart": "A table that the build works out and prints on the sheets.",
    "graph": "A chart that the sheets draw as lines.",
    "strategy": "A table of the best option for a decision, which the build works out.",
    "handout": "A table that is only printed, such as a form.",
    "play": "Puts a form for a rule here on the screen. `play drive show outcome` says what leads.",
    "ruling": "Notes on how you read an unclear source.",
    "amend": "Changes some rows of a set or table in the ruleset that this one extends.",
    "replace": "Swaps a declaration of the ruleset that this one extends for the one that follows.",
    "hidden": "Keeps the declaration that follows, or a header's column, off the cheat sheet.",
    "sideways": "Says that the headers of the table below run down its first column.",
}

_RUN = {
    "run": "Calls a rule. The lines below can use its outputs by name.",
    "rolled": "Supplies real dice to the `run` above, as in `rolled total = 6`.",
    "chosen": "Supplies real decisions to the `run` above, as in `chosen again = [yes, no]`.",
}

_CHART = {
    "rows": "Gives the chart a row for each value, as in `rows bonus in 0..5`.",
    "columns": "Gives the chart a column for each value, as in `columns bonus in 0..5`.",
    **_RUN,
    "show": "What each cell holds, as in `show chance(total >= 10)`, or a strategy's decision.",
    "sample": "Estimates each figure by playing so many calls, as in `sample 10000`.",
}
_FOR = "Goes through each value of a set, a range or a list."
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
        "draw": "Takes items at random: `draw card from stock`, or `draw hand = 5 from stock`.",
        "pick": "Names one item, as in `pick target from foes by lowest hp`.",
        "choose": "Asks the player, as in `choose again from [yes, no] usually held < 20`.",
        "require": 'Refuses the call unless a condition holds: `require fuel > 0, "No fuel."`',
        "say": 'Adds a line to the story, as in `say "{name(hero)} falls."` The odds ignore it.',
        "if": "Takes the steps below it only when a condition holds.",
        "else": "What happens when no condition above holds.",
        "track": "Starts a value that `set` may change, as in `track wounds: 0..5 = 0`.",
        "set": "Changes a tracked value or a part of it, as in `set target.hp = target.hp - 1`.",
        "repeat": "Plays the steps below it in rounds: `repeat 3 times:` or `repeat until hurt:`.",
        "for": _FOR,
        "stop": "Leaves the innermost loop, at once or with `stop if …`.",
    },
    "example": {"for": _FOR, **_RUN, "expect": "A condition that must hold, or `refused`."},
    "chart": _CHART,
    "graph": _CHART,
    "strategy": {"run": _RUN["run"], "show": _CHART["show"]},
}

KEYWORDS = DECLARATIONS | {
    word: sentence for words in LINE_STARTS.values() for word, sentence in words.items()
}

KEYWORDS["die"] = f"{DECLARATIONS['die']} Under `ruleset`: {KEYWORDS['die'].replace('T', 't', 1)}"
PREFIXES = ("replace", "hidden", "sideways")
ORDERED_KINDS = ("ladder", "bands", "die", "deck")
SET_KINDS = ("choice", *ORDERED_KINDS, "record")
RULE_KINDS = ("rule", "random")
CALLABLE_KINDS = (*RULE_KINDS, "table", "formula", "bands")
NAMED_KINDS = ("value", "measure", *SET_KINDS, "table", "formula", *RULE_KINDS)
OPENS_A_BLOCK = ("if", "else", "repeat", "for")
# These start a step, unless `=` follows.
ALSO_NAMES = ("track", "set", "repeat", "for", "stop", "draw", "pick", "choose", "say")
# The words that join the parts of a line. Wherever a name can stand, each is a name.
JOINING_WORDS = {
    "times": "Follows a number of rounds, items, dice, or rolls on a random table.",
    "until": "Ends the loop if this condition holds before a round.",
    "where": "Keeps the items that fit, as in `party where hp > 0`. The item itself is `it`.",
    "from": "Comes before what a `draw`, a `pick` or a `choose` takes its items from.",
    "by": "Orders the items, as in `by lowest hp` or `by highest speed`.",
    "at": "In `at random`, makes a `pick` a roll.",
    "given": "Counts only some outcomes, as in `chance(won given rounds < 3)`.",
    "different": "Rolls again on a row that has come up, as in `{3 different rumour}`.",
    "usually": "The option that a decision takes when nobody is asked.",
}
# The words of a decision and of best play that can only stand at one place of their line.
DECIDING_WORDS = {
    "some": "Makes each part of a pool an option, as in `choose some kept from hand usually []`.",
    "most": "Plays best, for the highest mean or chance: `run turn() for most held`.",
    "least": "Plays best, for the lowest mean or chance: `run race() for least rounds`.",
    "against": "Names the decisions that work for the opposite of the aim.",
    "with": "In `with usual`, names the decisions that stay as usual under best play.",
    "usual": "In `with usual`, names the decisions that stay as usual under best play.",
}
EXPLAINED_WORDS = KEYWORDS | JOINING_WORDS | DECIDING_WORDS

# A whole line that starts with each keyword, for messages.
SHAPES = {
    "ruleset": 'ruleset "My Game"',
    "section": 'section "Movement"',
    "measure": "measure length: m, km = 1000 m",
    "value": "value top_speed = 5",
    "choice": "choice weather: Sun, Rain",
    "ladder": "ladder rank: Novice, Veteran",
    "deck": "deck omen: Raven, 3 times Cloud",
    "draw": "draw card from stock",
    "pick": "pick target from foes by lowest hp",
    "choose": "choose again from [yes, no] usually held < 20",
    "chosen": "chosen again = [yes, no]",
    "strategy": 'strategy "When to stop"',
    "bands": 'bands result(0+) "Title"',
    "table": "table loot(face: 1..6)",
    "rule": "rule attack(skill: whole, bonus: whole = 0)",
    "record": 'record fighter "Fighters"',
    "formula": "formula half(n: whole) = floor(n / 2)",
    "random": 'random omen "Omens"',
    "graph": 'graph "Chance to hit"',
    "handout": 'handout "Character sheet"',
    "play": "play attack",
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
    "say": 'say "{name(hero)} falls."',
    "if": "if total >= 7:",
    "else": "else:",
    "track": "track wounds: 0..5 = 0",
    "set": "set wounds = wounds + 1",
    "repeat": "repeat 5 times until wounds > 2:",
    "stop": "stop if wounds > 2",
    "run": "run attack(skill = 3)",
    "rolled": "rolled total = 7",
    "expect": "expect damage is 4",
    "for": "for level in 1..5",
    "rows": "rows level in 1..5",
    "columns": "columns bonus in [0, 1, 2]",
    "show": "show chance(total >= 7)",
    "sample": "sample 10000",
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

STATISTICS = ("chance", "average", "median", "deviation")

KEY_WORDS = {
    "any": "Matches every value of this input.",
    "otherwise": "In the last row, matches whatever the rows above leave.",
}
