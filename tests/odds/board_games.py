"""Random games on a few squares, as rule files, and a solver that tries every strategy."""

from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

END, REFUSED = 0, -1
UNBOUNDED, NO_PLAY = "without bound", "the call may"


class Board(NamedTuple):
    """`moves[square][option]` has a target and a gain for each face of a d3, or is forbidden."""

    moves: dict[int, list[list[tuple[int, int]] | None]]
    theirs: set[int]
    usual: dict[int, int]

    @property
    def text(self):
        rows = [
            f"  | {square} | {option} | {face} | {target} | {gain} |"
            for square, options in self.moves.items()
            for option, faces in enumerate(options, 1)
            for face, (target, gain) in enumerate(faces or [(REFUSED, 0)] * 3, 1)
        ]
        usual = " else ".join(f"if at is {s} then {o + 1}" for s, o in self.usual.items())
        forbidden = [s * 10 + o for s, own in self.moves.items() for o in (1, 2) if not own[o - 1]]
        return "\n".join(
            [
                f"table move(square: 1..{len(self.moves)}, option: 1..2, face: 1..3)",
                "  | Square | Option | Face | Target | Gain |",
                *rows,
                f"formula habit(at: whole) = {usual} else 1",
                "rule play()",
                "  track at = 1",
                "  track last = 0",
                "  track score = 0",
                "  repeat until at is 0:",
                f"    if at in {sorted({99, *self.theirs})}:",
                "      choose theirs from [1, 2] usually habit(at)",
                "      option = theirs",
                "    else:",
                "      choose mine from [1, 2] usually habit(at)",
                "      option = mine",
                f'    require at * 10 + option not in {[*forbidden, 0]}, "Forbidden."',
                "    roll face = d3",
                "    set last = at",
                "    set score = score + move(at, option, face).gain",
                "    set at = move(at, option, face).target",
                '    require at >= 0, "Lost."',
                "",
            ]
        )


def random_board(seed, is_opposed):
    rng = Random(seed)
    squares = range(1, rng.randint(2, 4) + 1)
    gains = rng.choice([[0], [0, 0, -1], [0, 0, 0, 1], [-2, -1, 0, 1]])

    def option(square):
        if rng.random() < 0.08:
            return None
        if not is_opposed and rng.random() < 0.2:
            return [(rng.choice(squares), rng.choice([0, 0, *gains]))] * 3
        odds = [END] * (4 if is_opposed else 2) + [*squares] + [REFUSED] * (rng.random() < 0.1)
        targets = rng.choices(odds, k=3)
        return [(t, rng.randint(-1, 3) if t == END else rng.choice(gains)) for t in targets]

    moves = {square: [option(square), option(square)] for square in squares}
    theirs = {square for square in squares if is_opposed and rng.random() < 0.5}
    return Board(moves, theirs, {square: rng.randrange(2) for square in squares})


def _faces(board, strategy, square):
    return board.moves[square][strategy[square]] or [(REFUSED, 0)]


def _reach(board, strategy, start):
    seen, pending = set(), [start]
    while pending:
        if (square := pending.pop()) not in seen:
            seen.add(square)
            pending += [t for t, _ in _faces(board, strategy, square)] if square > 0 else []
    return seen


def _ends(board, strategy, start):
    return all(END in _reach(board, strategy, each) for each in _reach(board, strategy, start))


def _solved(rows):
    """Gauss and Jordan, on rows that end with their right-hand side."""
    for place in range(len(rows)):
        pivot = next(n for n in range(place, len(rows)) if rows[n][place])
        rows[place], rows[pivot] = rows[pivot], rows[place]
        rows[place] = [entry / rows[place][place] for entry in rows[place]]
        for number, row in enumerate(rows):
            if number != place:
                rows[number] = [a - row[place] * b for a, b in zip(row, rows[place], strict=True)]
    return [row[-1] for row in rows]


def mean(board, strategy, start, gain=lambda square, target, gain: gain):
    squares = sorted(_reach(board, strategy, start) - {END})
    rows = []
    for square in squares:
        faces = _faces(board, strategy, square)
        row = [(o == square) - Fraction(sum(t == o for t, _ in faces), 3) for o in squares]
        rows.append([*row, Fraction(sum(gain(square, *face) for face in faces), 3)])
    return _solved(rows)[squares.index(start)]


def _strategies(board):
    return [
        dict(zip(board.moves, o, strict=True)) for o in product((0, 1), repeat=len(board.moves))
    ]


def _can_gain_for_ever(board, strategy, square):
    """Whether it stays in a closed class whose sum has no upper bound: it drifts up, or wanders."""
    squares = sorted(inside := _reach(board, strategy, square))
    if squares[0] <= 0 or any(_reach(board, strategy, each) != inside for each in squares):
        return False
    edges = [(s, t, gain) for s in squares for t, gain in _faces(board, strategy, s)]
    rows = [
        [
            *((s == o) - Fraction(sum(e[:2] == (s, o) for e in edges), 3) for s in squares),
            Fraction(0),
        ]
        for o in squares[1:]
    ]
    shares = dict(zip(squares, _solved([*rows, [Fraction(1)] * (len(squares) + 1)]), strict=True))
    if drift := sum(shares[s] * gain for s, _, gain in edges):
        return drift > 0
    height = {square: 0}
    for _ in squares:
        height = {t: height[s] + gain for s, t, gain in edges if s in height} | height
    return any(height[t] != height[s] + gain for s, t, gain in edges)


def best_alone(board):
    """The best mean score from each square that has one, or why the first has none."""
    every = _strategies(board)
    safe = {s: [each for each in every if _ends(board, each, s)] for s in board.moves}
    if not safe[1]:
        return NO_PLAY
    for strategy in every:
        reached = _reach(board, strategy, 1) - {END}
        is_safe = all(safe.get(square) for square in reached)
        if is_safe and any(_can_gain_for_ever(board, strategy, each) for each in reached):
            return UNBOUNDED
    return {s: max(mean(board, each, s) for each in own) for s, own in safe.items() if own}


def best_opposed(board):
    def is_an_option(faces):
        return faces and any(target != REFUSED for target, _ in faces)

    allowed = {
        s: [n for n in (0, 1) if is_an_option(own[n])] or [0] for s, own in board.moves.items()
    }
    every = [each for each in _strategies(board) if all(each[s] in allowed[s] for s in each)]
    if not all(_ends(board, each, 1) for each in every):
        return NO_PLAY
    values = {}
    for square in set().union(*(_reach(board, each, 1) for each in every)) - {END}:
        replies = {}
        for each in every:
            mine = tuple(each[s] for s in each if s not in board.theirs)
            replies.setdefault(mine, []).append(mean(board, each, square))
        values[square] = max(map(min, replies.values()))
    return values


def strategy_taken(board, values):
    """With the manual's rule for ties."""
    worth = {END: 0} | values

    def is_best(square, faces):
        is_safe = faces and all(target in worth for target, _ in faces)
        return is_safe and sum(worth[t] + gain for t, gain in faces) == 3 * values[square]

    best = {s: [n for n in (0, 1) if is_best(s, board.moves[s][n])] or [0] for s in values}
    taken = {s: board.usual[s] if board.usual[s] in own else own[0] for s, own in best.items()}
    fewest = {END: 0} | dict.fromkeys(values, 99)

    def decisions(square, option):
        return 1 + min(fewest.get(t, 99) for t, _ in _faces(board, {square: option}, square))

    for _ in values:
        fewest |= {s: min(decisions(s, option) for option in best[s]) for s in values}
    whole = dict.fromkeys(board.moves, 0) | taken
    return whole | {
        s: min(best[s], key=lambda option, s=s: decisions(s, option))
        for s in values
        if not _ends(board, whole, s)
    }
