"""`rules build --watch`, as a real process. Each step waits for what the process prints."""

import os
import queue
import runpy
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from support import rules

PATIENCE = 60


def toll_road(toll, head=""):
    return f'ruleset "Road"\n{head}value toll = {toll}\nrule pay()\n  give due = toll\n'


class Watcher:
    def __init__(self, folder):
        self.folder, self.lines, self.process = folder, queue.Queue(), None

    def start(self, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rules_dsl", "build", "--watch", *arguments],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            # A test run in the background would pass its deafness to Ctrl-C on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        threading.Thread(target=self._listen, daemon=True).start()
        return self.until("Watching")

    def _listen(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.put(line)
        self.lines.put(None)

    def until(self, words):
        """All that is printed up to the first line with these words."""
        printed = ""
        while words not in printed:
            try:
                line = self.lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            assert line is not None, f"no `{words}` in:\n{printed}"
            printed += line
        return printed

    def save(self, name, text):
        """Save as careful editors do: write a copy, and rename it."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(".draft")
        draft.write_text(text)
        draft.replace(path)

    def due(self, name):
        return runpy.run_path(str(self.folder / "generated" / f"{name}.py"))["pay"]().due


@pytest.fixture
def watcher(tmp_path):
    watcher = Watcher(tmp_path)
    yield watcher
    if watcher.process:
        watcher.process.kill()
        watcher.process.wait()


def test_the_outputs_follow_an_edit_a_mistake_and_its_mending(watcher):
    path = watcher.folder / "rulesets" / "road.rules"
    watcher.save(path, toll_road(1))
    watcher.start()
    assert watcher.due("road") == 1

    path.write_text(toll_road(2))
    watcher.until("road.rules: wrote")
    assert watcher.due("road") == 2

    path.write_text(toll_road("tol"))
    watcher.until("error[unknown-name]")
    watcher.until("road.rules: not built")
    assert watcher.due("road") == 2

    with path.open("w") as half_written:
        half_written.write(toll_road(3)[:-12])
        half_written.flush()
        watcher.until("error[syntax]")
        half_written.write(toll_road(3)[-12:])
    watcher.until("road.rules: wrote")
    assert watcher.due("road") == 3

    path.rename(path.with_suffix(".rules~"))
    path.write_text(toll_road(4))
    watcher.until("road.rules: wrote")
    assert watcher.due("road") == 4

    watcher.process.send_signal(signal.SIGINT)
    assert "Traceback" not in watcher.until("Stopped watching.")
    assert watcher.process.wait(PATIENCE) == 0


def test_a_save_builds_what_it_affects_and_nothing_else(watcher):
    base = 'ruleset "Base"\n  include "../parts/toll.rules"\nrule pay()\n  give due = toll\n'
    watcher.save("rulesets/base.rules", base)
    watcher.save("rulesets/house.rules", 'ruleset "House"\n  extends "base"\n')
    watcher.save("rulesets/apart.rules", toll_road(9))
    assert "there is no file `../parts/toll.rules`" in watcher.start()

    printed = ""
    for toll in (1, 2):
        watcher.save("parts/toll.rules", f"value toll = {toll}\n")
        printed += watcher.until("house.rules: wrote")
        assert (watcher.due("base"), watcher.due("house")) == (toll, toll)
    assert "apart" not in printed

    house = 'ruleset "House"\n  extends "base"\nreplace value toll = 5\n'
    watcher.save("rulesets/house.rules", house)
    printed = watcher.until("house.rules: wrote")
    watcher.save("rulesets/apart.rules", toll_road(8))
    printed += watcher.until("apart.rules: wrote")
    assert "base" not in printed
    assert [watcher.due(name) for name in ("base", "house", "apart")] == [2, 5, 8]


def test_an_included_file_beside_its_ruleset_is_not_built_alone(watcher):
    watcher.save("rulesets/part.rules", "value fee = 1\n")
    watcher.save("rulesets/road.rules", toll_road("fee", '  include "part"\n'))
    printed = watcher.start()
    watcher.save("rulesets/part.rules", "value fee = 2\n")
    printed += watcher.until("road.rules: wrote")
    assert watcher.due("road") == 2 and "part" not in printed


def test_files_and_folders_may_come_and_go(watcher):
    watcher.save("rulesets/a_road.rules", toll_road(1))
    watcher.start()

    watcher.save("rulesets/a-road.rules", toll_road(2))
    watcher.until("would both be built as `a_road`")
    watcher.until("a_road.rules: not built")
    (watcher.folder / "rulesets" / "a-road.rules").unlink()
    watcher.until("a-road.rules: gone")
    watcher.until("a_road.rules: generated is up to date")
    assert watcher.due("a_road") == 1

    shutil.rmtree(watcher.folder / "rulesets")
    watcher.until("a_road.rules: gone")
    watcher.save("rulesets/lane.rules", toll_road(3))
    watcher.until("lane.rules: wrote")
    assert (watcher.due("a_road"), watcher.due("lane")) == (1, 3)


def test_a_named_file_is_followed_through_its_link(watcher):
    watcher.save("drafts/first.rules", toll_road(1))
    (watcher.folder / "road.rules").symlink_to("drafts/first.rules")
    watcher.start("road.rules")
    watcher.save("drafts/first.rules", toll_road(2))
    watcher.until("road.rules: wrote")
    assert watcher.due("road") == 2


def test_there_must_be_something_to_watch(tmp_path):
    result = rules("build", "--watch", cwd=tmp_path)
    assert result.exit_code == 2 and "rules new NAME" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
@pytest.mark.parametrize("folder", ["rulesets", os.fsdecode(b"r\xe8gles")], ids=["file", "folder"])
def test_a_name_that_is_not_utf_8_does_not_end_the_watch(watcher, folder):
    watcher.save(f"{folder}/road.rules", toll_road(1))
    watcher.start(folder)
    for toll in (2, 3):  # by the second time, events are being watched for certain
        watcher.save(folder + os.fsdecode(b"/caf\xe9.txt"), "")
        watcher.save(f"{folder}/road.rules", toll_road(toll))
        watcher.until("wrote")
        assert watcher.due("road") == toll
    watcher.save(folder + os.fsdecode(b"/p\xe9age.rules"), toll_road(4))
    watcher.until("wrote")
    assert watcher.due("p_age") == 4


def test_a_rename_warns_of_the_old_outputs(watcher):
    watcher.save("rulesets/road.rules", toll_road(1))
    watcher.start()
    (watcher.folder / "rulesets/road.rules").rename(watcher.folder / "rulesets/lane.rules")
    assert "outputs of `road`" in watcher.until("delete road.")
