"""The package as a designer gets it: from a wheel, away from the checkout."""

import os
import subprocess
import sys
import zipfile

from support import ROOT, SAMPLES


def test_a_wheel_holds_all_that_the_commands_need(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def python(*arguments):
        settings = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=settings, text=True
        )

    assert python("-c", "import rules_dsl; print(rules_dsl.__file__)").startswith(str(tmp_path))
    python("-m", "rules_dsl", "new", "mine")
    python("-m", "rules_dsl", "build", "rulesets", SAMPLES / "sky_race.rules")
    python("-m", "rules_dsl", "print", "mine")
    assert (tmp_path / "generated" / "sky_race.html").exists()
    call = ["collision", "speed=high-speed", "severity=major-collision", "angle=head-on"]
    assert python("-m", "rules_dsl", "run", "d6_vehicles", *call).split() == ["damage", "13D"]
