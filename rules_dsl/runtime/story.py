"""The story of a call: its rolls, decisions and `say` lines, round by round."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.values import Refused
from rules_dsl.runtime.work import _UNDER_WAY, _Allowance

_MOST_TOLD = 10_000
_LONG_LINE = 200

_STORY: ContextVar[Any] = ContextVar("story", default=None)


@dataclass
class _Scene:
    """A loop or a call under way. A call may stand in for the roll that it `is_for`."""

    who: str = ""
    is_for: str = ""
    heading: str = ""
    rounds: int = 0


class _Story:
    """While it is entered and has room, `_STORY` holds it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.scenes, self.room, self.is_aside = [_Scene()], _MOST_TOLD, False
        self.allowance = _Allowance()

    def __enter__(self) -> Self:
        self._outer = _STORY.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _STORY.reset(self._outer)

    def given_to(self, result: _T) -> _T:
        """A copy, since a result may be a constant."""
        told = copy(result)
        vars(told)["story"] = self.lines
        return told

    def say(self, line: str) -> None:
        """A heading waits for the first line below it, which may itself say whose turn it is."""
        for scene in self.scenes:
            if heading := scene.heading:
                if scene.rounds or not line.startswith(heading.replace("’s turn.", " ")):
                    self.lines.append(heading)
                scene.heading = ""
        self.room -= 1 + len(line) // _LONG_LINE
        self.lines.append(line if self.room >= 0 else "The rest is too long to tell.")
        if self.room < 0:
            _STORY.set(None)

    def roll(self, label: str, thrown: str, who: str | None = None) -> None:
        for scene in reversed(self.scenes):
            if label == "total" and scene.is_for:
                label, scene.is_for = scene.is_for, ""
        who = self.scenes[-1].who if who is None else who
        purpose = "" if label == "total" else " for " + label
        line = f"{who} rolls {thrown}{purpose}." if who else f"{label}: {thrown}."
        self.say(line[0].upper() + line[1:])

    def begin(self, who: str | None = None, is_for: str = "") -> None:
        self.scenes.append(_Scene(self.scenes[-1].who if who is None else who, is_for))

    def turn(self, heading: str) -> None:
        self.scenes[-1].heading = heading[0].upper() + heading[1:]

    def round(self) -> None:
        self.scenes[-1].rounds += 1
        numbers = [f"{scene.rounds}." for scene in self.scenes if scene.rounds]
        self.scenes[-1].heading = "Round " + "".join(numbers)

    def end(self, total: str = "") -> None:
        """A call that stands in for a roll tells its `total`, unless its own dice have."""
        if self.scenes[-1].is_for:
            self.roll("total", total)
        self.scenes.pop()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is worked out only for the story neither refuses the call nor uses up its limits."""
        outer, self.is_aside = _UNDER_WAY.set(self.allowance), True
        _STORY.set(None)
        try:
            yield
        except Refused as refusal:
            self.say(f"A line cannot be told here. {refusal}")
        finally:
            _STORY.set(self if self.room >= 0 else None)
            _UNDER_WAY.reset(outer)
            self.is_aside = False


def _untold(chooser: Callable[..., _T]) -> Callable[..., _T]:
    """A chooser may try rules out, and those are no part of the story."""

    def choose(*given: Any) -> _T:
        outer = _STORY.set(None)
        try:
            return chooser(*given)
        finally:
            _STORY.reset(outer)

    return choose
