"""`--explain` and the screen say the same of a call, with the same dice.

`MADE_UP_CALLS=600` runs more calls of each rule.
"""

import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from javascript.calls import MadeUpCalls, example_calls
from javascript.test_conformance import MADE_UP_CALLS, SharedDice, tupled
from odds.random_items import accepted_files
from odds.random_rules import RoundsWriter, RuleWriter
from support import ROOT, checked

from rules_dsl.codegen.javascript.module import function_body
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.ruleset import Rule
from rules_dsl.project.reader import Reader
from rules_dsl.publish.screen.narration import narration
from rules_dsl.questions.explain import Explainer

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

HERE = Path(__file__).parent
AWKWARD = HERE / "awkward_steps.rules"
FOLDERS = ["rulesets", "tests/samples", "tests/javascript/inputs"]
FILES = [path for folder in FOLDERS for path in sorted((ROOT / folder).glob("*.rules"))]
FILES.append(ROOT / "tests/screen/tavern.rules")
TOO_LONG = (0, "The rest is too long to tell.")


@pytest.fixture(scope="module")
def on_screen(tmp_path_factory):
    """Plays calls by the screen's own modules, and gives each one's lines and its story."""
    copy = tmp_path_factory.mktemp("modules")
    (copy / "package.json").write_text('{"type": "module"}')
    for folder in ("publish/screen/client", "codegen/javascript/runtime"):
        shutil.copytree(ROOT / "rules_dsl" / folder, copy / folder)

    def play(ruleset, calls):
        plan = lower(ruleset, traces=True)
        exports = Names(plan).functions
        request = {
            "source": function_body(plan),
            "game": {"die": ruleset.die, "events": narration(plan.events, ruleset)},
            "calls": [{"typed": [], **call, "name": exports[call["name"]]} for call in calls],
        }
        node = subprocess.run(
            ["node", HERE / "narrate.mjs", copy / "publish/screen/client/playing.js"],
            input=json.dumps(request),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        )
        return [(list(unfolded(t["lines"])), t["story"]) for t in json.loads(node.stdout)]

    return play


def unfolded(lines, depth=0):
    """On the screen, the heading of a call or a round has no full stop."""
    for line in lines:
        text = line["text"]
        yield depth, text if text.endswith((".", "!", "?")) else f"{text}."
        yield from unfolded(line.get("lines", ()), depth + 1)


def explained(ruleset, name, inputs, dice, rolled=None):
    """The steps, without the heading that the screen has as its form's title, and the story."""
    explainer = Explainer(needed_for(ruleset, name), None, abridged=False)
    explainer.rng.randrange = lambda low, past: dice.randint(low, past - 1)
    with suppress(*explainer.engine.refusals), explainer.story:
        explainer.engine.call(name, tupled(inputs), rolled=rolled or {}, rng=explainer.rng)
    return [(told.depth - 1, told.words) for told in explainer.told[1:]], explainer.story.lines


def calls_of(ruleset, count):
    """Up to `count` calls of each rule, with inputs that it accepts."""
    engine = Engine(ruleset)
    examples = list(example_calls(engine))
    for name in (rule.head.name for rule in ruleset.all(Rule)):
        made_up = MadeUpCalls(ruleset, engine.plan.functions[name]).calls(20 * count)
        accepted = []
        for called, inputs, _ in [*[c for c in examples if c[0] == name][: count // 2], *made_up]:
            with suppress(*engine.refusals):
                engine.read_inputs(called, tupled(inputs))
                accepted.append(inputs)
        yield from ((name, inputs) for inputs in accepted[:count])


def compared(on_screen, ruleset, count):
    """Holds the two to each other, and gives all that they said."""
    calls, expected = [], []
    for seed, (name, inputs) in enumerate(calls_of(ruleset, count)):
        dice = SharedDice(seed)
        expected.append(explained(ruleset, name, inputs, dice))
        calls.append({"name": name, "inputs": inputs, "shares": dice.shares})
    played = zip(calls, expected, on_screen(ruleset, calls), strict=True)
    for call, (python, story), (screen, screens_story) in played:
        assert screens_story == story, (call["name"], call["inputs"])
        if screen[-1:] == [TOO_LONG]:
            shared = min(len(python), len(screen)) - 2
            python, screen = python[:shared], screen[:shared]
        assert screen == python, (call["name"], call["inputs"])
    return "\n".join(words for lines, _ in expected for _, words in lines)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_both_tell_a_game_alike(on_screen, path):
    assert compared(on_screen, Reader({}).check(path).ruleset, MADE_UP_CALLS // 20)


@pytest.mark.parametrize("writer", [RuleWriter, RoundsWriter])
@pytest.mark.parametrize("seed", range(MADE_UP_CALLS // 20))
def test_both_tell_random_rules_alike(on_screen, writer, seed):
    assert compared(on_screen, checked(writer(Random(seed)).file()), 3)


@pytest.mark.parametrize("seed", range(MADE_UP_CALLS // 20))
def test_both_tell_random_lists_and_cards_alike(on_screen, seed):
    assert compared(on_screen, next(accepted_files(seed))[1], 3)


def test_both_tell_awkward_steps_alike_and_reach_each_phrase(on_screen):
    said = compared(on_screen, checked(AWKWARD.read_text("utf-8")), MADE_UP_CALLS // 3)
    phrases = [
        *("rerolled to", "5 more", "the die shows", "no dice to throw", "for swing", "comes to"),
        *("stops at", "Start with", "“otherwise” says", "is not allowed", "is skipped"),
        *("can go no lower", "can go no higher", "stays at", "rises by", "drops by", "is now"),
        *("the most allowed", "the least allowed", "Now it", "does not land"),
        *("No round is played", "before the first round", "after one round", "after 2 rounds"),
        *("has no spare", "× Torch", "−2", "“”"),
        *("(nothing)", "(1 to 3)", "(4 or more)", "−2, −2 and −1,200", "12 and 2 more"),
    ]
    assert [phrase for phrase in phrases if phrase not in said] == []


def test_both_tell_a_total_of_real_dice_alike(on_screen):
    ruleset = checked("rule r()\n  roll hit = 2d6 + 1")
    expected = [(0, "Roll 2d6+1 for hit: the dice at the table gave 9.")], ["Hit: 9 on 2d6+1."]
    assert explained(ruleset, "r", {}, None, {"hit": 9}) == expected
    assert on_screen(ruleset, [{"name": "r", "inputs": {}, "typed": [9]}]) == [expected]
