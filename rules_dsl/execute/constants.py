"""Works out a call with constant arguments for the checker, in an engine of just what it needs."""

from functools import lru_cache
from typing import Any

from rules_dsl.execute.engine import Engine
from rules_dsl.model.expressions import Call, Const
from rules_dsl.model.ruleset import Declaration, Ruleset


def evaluate(declarations: tuple[Declaration, ...], call: Call) -> Any:
    engine, inputs = _engine(declarations), {}
    for name, argument in call.arguments:
        assert isinstance(argument, Const)
        inputs[name] = engine.from_model(argument.value, argument.type)
    return engine.to_model(engine.call(call.name, inputs), call.type)


@lru_cache(maxsize=8)  # every cell of a column may call the same table
def _engine(declarations: tuple[Declaration, ...]) -> Engine:
    return Engine(Ruleset("constants", declarations[0].head, "", "", "", None, None, declarations))
