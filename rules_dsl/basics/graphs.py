"""Reachability and strongly connected components in a directed graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from math import inf
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def reachable(
    starts: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]
) -> set[_Node]:
    """The starts, and every node that they lead to."""
    found, pending = set(), list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += successors(node)
    return found


def strongly_connected_components(
    starts: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]
) -> Iterator[list[_Node]]:
    """In reverse topological order, by Tarjan's algorithm without recursion."""
    order: dict[_Node, float] = {}  # infinite once a node's part is done
    waiting: list[_Node] = []
    for start in starts:
        if start in order:
            continue
        # The node at hand, where its part would start, and the earliest node that it reaches.
        node, ahead, place = start, iter(successors(start)), len(waiting)
        lowest: float = order.setdefault(start, len(order))
        path: list[tuple[_Node, Iterator[_Node], int, float]] = []
        waiting.append(start)
        while True:
            for other in ahead:
                if (number := order.get(other)) is None:
                    path.append((node, ahead, place, lowest))
                    node, ahead, place = other, iter(successors(other)), len(waiting)
                    lowest = order[other] = len(order)
                    waiting.append(other)
                    break
                if number < lowest:
                    lowest = number
            else:
                if lowest == order[node]:
                    part, waiting[place:] = waiting[place:], []
                    for member in part:
                        order[member] = inf
                    yield part
                if not path:
                    break
                node, ahead, place, before = path.pop()
                lowest = before if before < lowest else lowest
