"""The strongly connected parts of a directed graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def connected_parts(
    starts: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]
) -> Iterator[list[_Node]]:
    """Each part comes after all that it leads to. This is Tarjan's method, without recursion."""
    order: dict[_Node, int] = {}
    lowest: dict[_Node, int] = {}  # only of the nodes whose part is still open
    waiting: list[_Node] = []
    for start in starts:
        if start in order:
            continue
        order[start] = lowest[start] = len(order)
        path = [(start, iter(successors(start)), len(waiting))]
        waiting.append(start)
        while path:
            node, ahead, place = path[-1]
            for other in ahead:
                if other not in order:
                    order[other] = lowest[other] = len(order)
                    path.append((other, iter(successors(other)), len(waiting)))
                    waiting.append(other)
                    break
                if other in lowest and order[other] < lowest[node]:
                    lowest[node] = order[other]
            else:
                path.pop()
                if lowest[node] == order[node]:
                    part, waiting[place:] = waiting[place:], []
                    for member in part:
                        del lowest[member]
                    yield part
                elif lowest[node] < lowest[path[-1][0]]:
                    lowest[path[-1][0]] = lowest[node]
