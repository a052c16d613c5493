"""What a designer waits for, beside the time that Python takes to start and import the parser."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Contender, children_time, medians, require_same
from rules_dsl.basics.resources import shipped
from rules_dsl.cli import main
from rules_dsl.project.files import Reader

RUN = (
    "run d6_vehicles move speed=high-speed terrain=difficult move=200m skill=5D "
    "maneuverability=1D+2 number=21 --rolled total=6"
)


def build(path: Path, out: Path) -> None:
    """What `rules build` does in a process that has started, and `--watch` after each save."""
    with redirect_stdout(io.StringIO()):
        status = main(["build", str(path), "--out", str(out)], standalone_mode=False)
    assert not status


class Designer:
    """Edits a copy of the D6 rules. No text comes twice, and each changes every output."""

    def __init__(self, folder: Path) -> None:
        self.path, self.out = folder.resolve() / "d6_vehicles.rules", folder / "generated"
        self.original = (shipped("rulesets") / self.path.name).read_text("utf-8")
        self.edits = 0
        self.save()

    def edit(self) -> None:
        self.edits += 1
        self.text = f'{self.original}\nchoice weather "Weather": Dry, Storm {self.edits}\n'

    def save(self) -> None:
        self.edit()
        self.path.write_text(self.text, "utf-8")

    def recheck(self) -> None:
        analysis = Reader({self.path: self.text}).check(self.path)
        assert not analysis.diagnostics, analysis.diagnostics

    def rebuild(self) -> None:
        build(self.path, self.out)

    def outputs_follow(self) -> list[bool]:
        texts = (path.read_text("utf-8") for path in self.out.glob(f"{self.path.stem}.*"))
        return [f"Storm {self.edits}" in text for text in texts]


def _process(bytecode: str, *command: str | Path) -> str:
    """Bytecode is kept, as after any install, also where the environment forbids that."""
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    return subprocess.check_output(command, env=settings, encoding="utf-8")


def rows() -> list[Row]:
    with TemporaryDirectory() as folder:
        import_lark = partial(_process, folder, sys.executable, "-c", "import lark")
        run = partial(_process, folder, Path(sys.executable).with_name("rules"), *RUN.split())
        import_lark()
        outcome = json.loads(run("--json"))["outcome"]
        require_same(RUN, {"the rulebook": "Minor Collision", "rules-dsl": outcome})
        designer = Designer(Path(folder))
        designer.rebuild()
        start, running, rechecking, rebuilding = medians(
            Contender(import_lark, clock=children_time),
            Contender(run, clock=children_time),
            Contender(designer.recheck, designer.edit),
            Contender(designer.rebuild, designer.save),
            rounds=21,
        )
        assert set(designer.outputs_follow()) == {True}
    beside = f'`python -c "import lark"` {duration(start)}'
    return [
        Row(work, duration(time), beside, at_most(limit, time / start))
        for work, time, limit in [
            ("`rules run d6_vehicles move …`, whole process", running, 3),
            ("Re-checking `d6_vehicles` in the editor server", rechecking, 1),
            ("Rebuilding it in `--watch`", rebuilding, 4),
        ]
    ]
