"""Best play: from a rule and an aim to a function that plays that rule as well as can be.

`inlining` makes one body of the rule and all that it calls, and `objective` finds what its aim
depends on. `exploring` turns that into a game for the solvers in `games/`. `policy` then puts the
best option in the place of each decision, which leaves a rule like any other for the odds.
"""
