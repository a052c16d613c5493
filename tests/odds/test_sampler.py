"""The sampler: its dice, its early ends, its cores and its margins."""

import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest
from support import checked, whole_file

from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import outputs_of
from rules_dsl.probability.margins import margin_of_chance, mean_with_margin
from rules_dsl.questions import cores, playing
from rules_dsl.questions.subjects import Call

GAME = """
ladder wall: Rough, Smooth, Icy
record climber
  | Climber | Skill | Axe   |
  | Novice  | 0     | 1d4   |
  | Expert  | 3     | 1d6+1 |
rule climb(who: climber = Novice)
  roll throw = d6
  require throw > 1, "Too wet."
  require throw > 2, "Too cold."
  track team = [who, Expert]
  pick first from team at random
  set first.skill = first.skill + throw
  give reached = Rough + (throw - 4)
  give half = throw / 2
  give axe = first.axe
  give luck = if throw is 6 then 1 else none
  give words = "{throw} up"
rule toss()
  track n = 0
  repeat:
    set n = n + 1
    roll coin = d2
    stop if coin is 1
  give is_short = n <= 2
rule steps()
  track n = 0
  repeat 50 times:
    set n = n + 1
rule stuck()
  roll luck = d4
  require luck > 1, "No luck."
  track tries = 0
  repeat until luck > 2 or tries < 0:
    set tries = 1
rule grow()
  track n = 2
  repeat until n < 0:
    set n = n * n
"""
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture(scope="module")
def engine():
    return Engine(checked(GAME))


@pytest.fixture
def use_cores(monkeypatch):
    monkeypatch.setattr(playing, "_SECONDS_WORTH_SHARING", 0)
    return lambda number: monkeypatch.setattr(cores, "usable_cores", lambda: number)


def sampled(engine, name, times, seed=1, **options):
    outputs = outputs_of(rule := engine.ruleset.by_name[name])
    play = Call(engine, rule, {}, {}).player(list(outputs.values()))
    found = playing.played(engine, play, times, seed, **options)
    found.counts = dict(zip(outputs, found.counts, strict=False))
    return found


@forks
@pytest.mark.parametrize(
    ("name", "options"),
    [("climb", {}), ("toss", {}), ("toss", {"most_work": 9_000}), ("stuck", {})],
    ids=str,
)
def test_the_figures_are_the_same_on_any_number_of_cores(engine, use_cores, name, options):
    found = []
    for number in 1, 2, 3:
        use_cores(number)
        found.append(sampled(engine, name, 2_750, **options))
    assert found[0] == found[1] == found[2] != sampled(engine, name, 2_750, seed=2, **options)


@forks
@pytest.mark.parametrize("standalone", [False, True])
def test_other_cores_do_the_work_and_hand_back_the_engines_own_values(use_cores, standalone):
    use_cores(2)
    engine = Engine(checked(GAME), standalone)
    climb = partial(engine.call, "climb", {}, rolled={"throw": 5})
    found = playing.played(engine, lambda rng: (os.getpid(), climb(rng=rng)), 2_500, 1)
    assert sorted(found.counts[0].values()) == [500, 1_000, 1_000]
    assert set(found.counts[1]) == {climb() for _ in range(100)}


def test_each_call_is_counted_once(engine):
    told = []
    found = sampled(engine, "climb", 1_234, tell=told.append)
    assert told == [500, 1_000, 1_234]
    assert {sum(counts.values()) for counts in found.counts.values()} == {1_234 - found.refused}
    assert sorted(found.counts["half"]) == [Fraction(3, 2), 2, Fraction(5, 2), 3]
    assert found.refusal.endswith("(among other reasons)") and not found.endless


def test_calls_that_never_end_are_told_from_other_refusals(engine):
    stuck = sampled(engine, "stuck", 10_000)
    assert (stuck.endless, stuck.refusal) == (20, "No luck.")
    assert 20 < stuck.refused < stuck.calls < 200
    grown = sampled(engine, "grow", 10_000)
    assert (grown.calls, grown.refused, grown.endless, grown.counts) == (20, 20, 0, {})


def test_a_sample_ends_with_the_call_that_uses_up_its_work(engine):
    # A round is 2 units, and a call one more.
    assert sampled(engine, "steps", 10_000, most_work=101 * 700).calls == 700
    assert sampled(engine, "steps", 10_000, most_work=101 * 700 + 1).calls == 701
    assert sampled(engine, "steps", 10_000, most_work=0).calls == 1


@pytest.mark.parametrize(("low", "high"), [(1, 1), (-1, 1), (1, 4), (1, 5), (1, 20)])
def test_each_face_has_the_same_number_of_bit_patterns(low, high):
    class Counting(playing._QuickDice):
        drawn = 0

        def getrandbits(self, bits):
            self.drawn += 1
            return self.drawn % 2**bits

    rng, faces = Counting(), range(low, high + 1)
    assert Counter(rng.randint(low, high) for _ in range(7 * len(faces))) == dict.fromkeys(faces, 7)


def test_margins_cover_the_truth_as_often_as_they_claim(engine):
    """A first head comes within two tosses 3 times in 4, and after 2 on average."""
    chances = means = 0
    for seed in range(300):
        counts = sampled(engine, "toss", 600, seed).counts
        share = Fraction(counts["is_short"][True], 600)
        chances += abs(share - Fraction(3, 4)) <= margin_of_chance(share, 600)
        mean, margin = mean_with_margin(list(counts["n"].items()))
        means += abs(mean - 2) <= margin
    # 95% of 300 is 285, with a deviation of 3.8.
    assert 274 <= chances <= 296 and 274 <= means <= 296


@forks
@pytest.mark.parametrize("fault", ["tell", "play", "death"])
def test_no_worker_outlives_a_failure(engine, use_cores, fault, capfd):
    use_cores(2)
    parent, workers = os.getpid(), []
    fork = os.fork

    def play(rng):
        if fault == "death" and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return (1 // (fault != "play" or not workers),)

    def tell(calls):
        1 // (fault != "tell" or calls < 1_500)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fork", lambda: workers.append(fork()) or workers[-1])
        if fault == "death":
            assert playing.played(engine, play, 3_000, 1, tell).counts == [{1: 3_000}]
        else:
            with pytest.raises(ZeroDivisionError):
                playing.played(engine, play, 3_000, 1, tell)
    assert len(workers) == 2 and capfd.readouterr() == ("", "")
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_it_keeps_to_one_core_beside_another_thread():
    found = []
    (thread := threading.Thread(target=lambda: found.append(cores.usable_cores()))).start()
    thread.join()
    assert found == [1]


# It says when both workers have begun, so that the test need not wait by the clock.
ON_TWO_CORES = """
import os
from rules_dsl.cli import main
from rules_dsl.questions import cores
cores.usable_cores = lambda: 2
os.register_at_fork(after_in_child=lambda: os.write(1, b"."))
main()
"""


@forks
@pytest.mark.parametrize("is_killed", [False, True])
def test_ctrl_c_stops_the_command_and_its_workers(tmp_path, is_killed):
    (file := tmp_path / "game.rules").write_text(whole_file(GAME.replace("50 times", "5000 times")))
    command = [sys.executable, "-c", ON_TWO_CORES, "odds", file, "steps", "--sample", "1000000"]
    as_on_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, process_group=0, preexec_fn=as_on_a_terminal) as child:
        assert child.stdout.read(2) == b".."
        child.kill() if is_killed else os.killpg(child.pid, signal.SIGINT)
        # The pipes end only once the workers, which hold them too, are gone.
        shown, complaint = child.communicate(timeout=60)
    assert (shown, complaint.strip()) == (b"", b"" if is_killed else b"Aborted!")
