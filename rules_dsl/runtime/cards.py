"""Drawing from a stock, or taking the caller's real cards instead."""

from collections.abc import Callable
from random import Random, randint
from typing import Any

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.picking import _without
from rules_dsl.runtime.reading import _not_allowed
from rules_dsl.runtime.records import _read_list
from rules_dsl.runtime.rolling import Rolled, _is_supplied, _take
from rules_dsl.runtime.values import Refused
from rules_dsl.runtime.work import _weigh
from rules_dsl.runtime.writing import _written


def _check_draw(number: int, left: int, name: str) -> None:
    words = name.replace("_", " ")
    if number < 0:
        raise Refused(f"Nobody can draw {number} for {words}.")
    if number > left:
        few = f"Only {left} {'is' if left == 1 else 'are'} left, and {words} needs {number}."
        raise Refused(few if left else f"There is nothing left to draw for {words}.")


def _check_held(stock: tuple[_T, ...], cards: tuple[_T, ...], name: str) -> None:
    for card in _without(cards, stock)[:1]:
        times = stock.count(card)
        left = f"only {times} {'is' if times == 1 else 'are'}" if times else "none is"
        wanted = f"{cards.count(card)} of " if times else ""
        shown, words = _written(card), name.replace("_", " ")
        raise Refused(f"The draw for {words} cannot give {wanted}{shown}: {left} there to draw.")


def _draw(
    stock: tuple[_T, ...],
    name: str,
    rolled: Rolled | None,
    rng: Random | None,
    read: Callable[..., _T],
    *details: Any,
) -> _T:
    """One card. `read` reads a real one, with the `details` of its type."""
    _check_draw(1, len(stock), name)
    if not rolled or not _is_supplied(rolled, name):
        return stock[(rng.randint if rng else randint)(1, len(stock)) - 1]
    card = read(_take(rolled, name), name, *details)
    _check_held(stock, (card,), name)
    return card


def _draw_hand(
    number: int,
    stock: tuple[_T, ...],
    name: str,
    rolled: Rolled | None,
    rng: Random | None,
    read: Callable[..., _T],
    *details: Any,
) -> tuple[_T, ...]:
    _check_draw(number, len(stock), name)
    _weigh(stock)
    if not rolled or not _is_supplied(rolled, name):
        left, throw = list(stock), rng.randint if rng else randint
        return tuple([left.pop(throw(1, len(left)) - 1) for _ in range(number)])
    cards = _read_list(_take(rolled, name), name, read, *details)
    if len(cards) != number:
        raise _not_allowed(name, cards, f"{number} of what is there to draw")
    _check_held(stock, cards, name)
    return cards
