"""Pig for two, solved for this one game: `python pig_in_numpy.py GOAL` prints the first's odds.

`wins[i, j, k]` is the chance of the player whose turn it is, with scores i and j and k held. Scores
only rise, so the positions with one sum of them are iterated together, from the highest k down.
"""

import sys

import numpy as np

PRECISION = 1e-12


def first_wins(goal: int) -> float:
    starts = np.zeros((goal, goal))
    for total in reversed(range(2 * goal - 1)):
        mine = np.arange(max(0, total - goal + 1), min(total, goal - 1) + 1)
        theirs, most = total - mine, goal - int(mine[0])
        banked = np.minimum(mine + np.arange(most)[:, None], goal - 1)
        holding, has_won = 1 - starts[theirs, banked], mine + np.arange(most)[:, None] >= goal
        holding[0], holding[has_won] = 0, 1
        wins, change = np.ones((most + 6, len(mine))), 1.0
        while change > PRECISION:
            bust = 1 - starts[theirs, mine]
            for held in reversed(range(most)):
                rolling = (bust + wins[held + 2 : held + 7].sum(axis=0)) / 6
                wins[held] = np.maximum(rolling, holding[held])
            change = float(np.abs(wins[0] - starts[mine, theirs]).max())
            starts[mine, theirs] = wins[0]
    return float(starts[0, 0])


if __name__ == "__main__":
    print(first_wins(int(sys.argv[1])))
