"""Takes a request as JSON, and gives its answer as JSON."""

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rules_dsl.basics import limits
from rules_dsl.basics.advice import without_command_line
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.playground import shapes
from rules_dsl.playground.editing import Desk, colours
from rules_dsl.playground.shapes import Declined, Json, Tell

if TYPE_CHECKING:
    from rules_dsl.playground.balancing import Balancer
    from rules_dsl.playground.dice import DiceBox
    from rules_dsl.playground.playing_best import BestPlayer

# For each kind of request, the method of the Balancer and what that takes.
_BALANCING = {
    "levers": ("levers", "rule", "inputs", "aim", "show"),
    "whatIf": ("what_if", "rule", "inputs", "aim", "show", "moves"),
    "graph": ("graph", "rule", "inputs", "aim", "over", "show", "moves"),
    "chart": ("chart", "number", "moves"),
    "keep": ("keep", "moves"),
}
# Likewise of the BestPlayer, for a request with an aim.
_PLAYING_BEST = {
    "bestPlay": ("report", "rule", "inputs", "aim"),
    "odds": ("odds", "rule", "inputs", "aim", "outputs"),
    "strategy": ("strategy", "rule", "inputs", "aim", "decision"),
    "roll": ("roll", "rule", "inputs", "aim"),
}


class Server:
    """Every request carries the game's files, so a new server can take over at any time."""

    def __init__(self, folder: str, tell: Tell = lambda words: None) -> None:
        self._desk, self._tell = Desk(Path(folder)), tell
        self._game: object = None
        self._balancer: Balancer | None = None
        self._best_player: BestPlayer | None = None

    def answer(self, message: str) -> str:
        request = json.loads(message)
        try:
            with limits.deep_recursion(), without_command_line():
                return json.dumps({"answer": self._answer(request)})
        except Declined as declined:
            return json.dumps({"declined": str(declined)})
        except RulesError as error:
            return json.dumps({"declined": shapes.reasons(error.diagnostics)})

    @cached_property
    def _dice(self) -> "DiceBox":
        from rules_dsl.playground.dice import DiceBox

        return DiceBox(self._tell)

    def _answer(self, request: Json) -> object:
        if request["kind"] == "dice":
            return self._dice.compared(request["expressions"], request["view"])
        if request["kind"] == "diceCsv":
            return self._dice.csv(request["expressions"])
        desk = self._desk
        desk.lay_out(request["files"], request["open"])
        editing: dict[str, Callable[[], object]] = {
            "check": desk.check,
            "colours": lambda: colours(request["files"][request["open"]]),
            "fixes": lambda: desk.fixes(request["number"]),
            "complete": lambda: desk.complete(request["at"]),
            "hover": lambda: desk.hover(request["at"]),
            "definition": lambda: desk.definition(request["at"]),
            "format": desk.formatted,
            "migrate": desk.migrated,
        }
        kind = request["kind"]
        return editing[kind]() if kind in editing else self._run(request)

    def _run(self, request: Json) -> object:
        """The worker that serves the editor never gets here, and is spared these imports."""
        from rules_dsl.playground import asking, bringing, building, exporting

        desk, tell = self._desk, self._tell
        if request["kind"] == "build":
            return building.build(desk, tell)
        if request["kind"] == "buildAll":
            return building.build_all(desk, tell)
        if request["kind"] == "export":
            return exporting.export(desk, request["program"], tell)
        if request["kind"] == "exportName":
            return exporting.export_name(desk, request["wish"], request["taken"])
        if request["kind"] == "bring":
            return bringing.bring(desk, request)
        return self._ask(request | {"aim": asking.aim_of(request.get("aim"))})

    def _ask(self, request: Json) -> object:
        from rules_dsl.playground import asking

        desk, tell = self._desk, self._tell
        if (game := (request["files"], request["open"])) != self._game:
            self._game, self._balancer, self._best_player = game, None, None
        if request["kind"] in _BALANCING:
            return self._balance(request)
        if request["aim"] and request["kind"] in _PLAYING_BEST:
            return self._play_best(request)
        call = desk.ruleset(), request["rule"], request["inputs"]
        if request["kind"] == "roll":
            return asking.roll(*call)
        if request["kind"] == "odds":
            return asking.odds(*call, request["outputs"], tell)
        return asking.sweep(*call, request["over"], request["show"], request["aim"], tell)

    def _balance(self, request: Json) -> object:
        from rules_dsl.playground.balancing import Balancer

        self._balancer = self._balancer or Balancer(self._desk.ruleset(), self._tell)
        return _answered_by(self._balancer, request, *_BALANCING[request["kind"]])

    def _play_best(self, request: Json) -> object:
        from rules_dsl.playground.playing_best import BestPlayer

        self._best_player = self._best_player or BestPlayer(self._desk.ruleset(), self._tell)
        return _answered_by(self._best_player, request, *_PLAYING_BEST[request["kind"]])


def _answered_by(keeper: object, request: Json, method: str, *details: str) -> object:
    return getattr(keeper, method)(*(request[name] for name in details))
