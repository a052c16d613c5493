"""Pools, the items of lists, named dice and decks: what they give, and what is a mistake."""

import json
from random import Random

import pytest
from marked import block, example, expecting, rejected
from support import built, fixed, game, passes, rules, schema

HEAD = """
record unit
  | Unit  | HP: 0..9 | Speed |
  | Scout | 4        | 3     |
  | Brute | 7        | 1     |
  | Mule  | 4        | 1     |
choice suit: Cups, Wands
die mild: 2, 3, 3
die blade: 2 times Miss, Hit
deck omen: Raven, 2 times Star
deck suits of suit: Wands, 2 times Cups
value p: pool of whole = [3, 6, 1, 3]
value xs: list of whole = [2, 5, 2, 4]
"""


def rule(steps):
    """Steps with ` / ` between them, and a dot in front for each level of indentation."""
    lines = ["  " * (len(s) - len(s.lstrip("."))) + s.lstrip(".") for s in steps.split(" / ")]
    return HEAD + block("rule f(n: whole = 2)", *lines)


@pytest.mark.parametrize(
    "condition",
    [
        "p[1] is 6 and p[4] is 1 and xs[2] is 5 and (xs[5] or else 0) is 0",
        "first(p, 3) is [6, 3, 3] and last(p, 1) is [1] and first(p, 9) is p",
        "first(xs, 2) is [2, 5] and last(xs, 2) is [2, 4] and count(last(xs, 0)) is 0",
        "(xs where it > 2) is [5, 4] and count(1..6 where it mod 2 is 0) is 3",
        "count(p where it < 2 or it > 5) is 2 and count(unit where hp is 4) is 2",
        "xs - [2, 9] is [5, 2, 4] and (xs + p)[2] is 5 and (xs - p)[1] is 5",
        "distinct(p) is [6, 3, 1] and distinct(xs) is [2, 5, 4]",
        "groups(p) is [2, 1, 1] and count(groups(p where it > 9)) is 0",
        "longest_run(xs) is 2 and longest_run(p + xs) is 6 and longest_run(omen) is 2",
        "wins(p, xs) is 2 and wins(xs, p) is 2 and wins(p, p) is 0 and wins(p, [7]) is 0",
        "[2 times 0, 1 times 5] is [0, 0, 5] and [2 times Scout, Brute].hp is [4, 4, 7]",
        "omen[1] is Star and count(omen) is 3 and suits[1] is Cups and suits[3] is Wands",
        "(highest(p where it > 6) or else -1) is -1 and lowest(xs, 3) is 8",
        "count(xs where count(p where it > 2) > it) is 2",
    ],
)
def test_reading_items(condition):
    passes(HEAD + expecting(condition))


@pytest.mark.parametrize(
    ("steps", "condition"),
    [
        ("pick a from [Scout, Brute, Mule] by lowest hp / give b = a", "b is Scout"),
        ("pick a from [Scout, Brute, Mule] where hp < 7 by lowest speed / give b = a", "b is Mule"),
        ("track t = [Scout, Scout] / set t[2].hp = 99 / set t[1].hp = -4", "t.hp is [0, 9]"),
        ("track t = Scout / set t.hp = t.hp + 1", "t is unit(Scout, hp = 5)"),
        (
            "track t = [Scout, Brute] / pick a from t / pick b from t / set a.hp = 1 / "
            "give c = b.hp",
            "c is 1 and t.hp is [1, 7]",
        ),
        (
            "track t = [Scout] / pick a from t / set t = [Brute] / set t[1].hp = 1 / give c = a.hp",
            "c is 4",
        ),
        (
            "track t = [Scout, Brute] / track acts = 0 / for a in t where hp > 0: / "
            ".set t[2].hp = 0 / .set acts = acts + 1",
            "acts is 1",
        ),
        (
            "track t = [Mule, Scout, Brute] / track seen = 0 / for a in t by highest speed: / "
            ".set t[3].speed = 9 / .set seen = 10 * seen + a.hp",
            "seen is 447",
        ),
        ("track seen = 0 / for card in omen: / .set seen = seen + 1", "seen is 2"),
        ("track s = omen / draw a from s where it is Raven", "s is [2 times Star]"),
        (
            "draw a from omen / draw b from omen",
            "chance(a is Raven and b is Raven) is percent(100/9)",
        ),
        ("track s = omen / draw a from s / draw b from s", "chance(a is b) is percent(100/3)"),
        ("pick a from omen at random", "chance(a is Star) is percent(200/3)"),
        ("draw two = 2 from [Scout, Brute, Mule]", "chance(two[1] is Brute) is percent(100/3)"),
        ("roll t = n times mild + 1", "average(t) is 19/3"),
        ("pool t = (n - 2) times 3d6", "count(t) is 0"),
        ("omen = 1 / draw a from omen", "chance(a is Star) is percent(200/3)"),
        ("track omen = 1 / draw a from omen", "omen is 1"),
        ("track s = omen / draw a from (s where it is Raven)", "s is [2 times Star]"),
        ("give a = count([1, none, 3] where it is not none and it > n)", "a is 1"),
        (
            "track t = [Scout] / repeat 1 times: / .track a = 1 / .set a = 2 / for a in t: / "
            ".set a.hp = 1",
            "t.hp is [1]",
        ),
        (
            "pool a = 2d2 / track t = 0 / for x in a: / .pool b = 2d2 / .if x in b: / "
            "..set t = t + 1",
            "chance(t is 0) is 6.25%",
        ),
        (
            "pool a = 2d2 / track t = 0 / for x in a: / .for y in 1..3: / ..set t = t + x * y",
            "average(t) is 18",
        ),
    ],
)
def test_steps(steps, condition):
    passes(rule(steps) + example("run f()", f"expect {condition}"))


@pytest.mark.parametrize(
    ("steps", "rolled", "message"),
    [
        ("draw a from omen where it > Star", {}, "There is nothing left to draw for a."),
        ("draw a = n + 2 from omen", {}, "Only 3 are left, and a needs 4."),
        ("give a = xs[n + 3]", {}, "There is no item at place 5."),
        ("track t = [Scout] / set t[n].hp = 1", {}, "There is no item at place 2."),
        ("pick a from p where it > 6", {}, "There is nothing to pick for a."),
        ("pick a from p at random", {"a": 5}, "There is no item at place 5."),
        (
            "draw a from omen where it is Star",
            {"a": "Raven"},
            "The draw for a cannot give Raven: none is there to draw.",
        ),
        ("roll a = blade", {"a": "Star"}, "a must be"),
        ("pool a = d4 + d12", {"a": [5, 6]}, "a must be the faces of 1d4+1d12, not 5, 6."),
    ],
)
def test_a_refusal_is_in_a_players_words(steps, rolled, message):
    engine = game(rule(steps)).engine
    with pytest.raises(engine.Refused) as refusal:
        engine.f(rolled=rolled, rng=Random(1))
    assert str(refusal.value).startswith(message)


@pytest.mark.parametrize(
    ("steps", "code", "words"),
    [
        ("track t = [Scout] / pick a from t / set t = [Mule] / set «a».hp = 1", "type", "cuts"),
        (
            "track t = [Scout] / pick a from t / if n > 1: / .draw b from t / set «a».hp = 1",
            "type",
            "may no longer stand for an item of `t`",
        ),
        ("track t = [Scout] / for a in t: / .set t = t + [a] / .set «a».hp = 1", "type", "a copy"),
        ("pick a from [Scout] / set «a».hp = 1", "type", "straight from a tracked list"),
        ("track t = omen / set «t[1]» = Star", "type", "Only a list has places"),
        ("give a = p[«0»]", "type", "places count from 1"),
        ("hp = 1 / give a = count([Scout] where «hp» > 1)", "ambiguous", "`it.hp`"),
        ("give a = count(«1+» where it > 1)", "type", "both of its ends"),
        ("pool a = «mild + blade»", "type", "two steps"),
        ("pool a = «n + 2 times mild»", "ambiguous", "(n + 2) times mild"),
        ("pool a = «6 times 2d6+6»", "ambiguous", "6 times (2d6+6)"),
        ("roll a = «2 times blade»", "type", "no total"),
        ("give a = «mild»", "dice", "can only be rolled"),
        ("draw a from «blade»", "dice", "roll face = blade"),
        ("pick a from «mild» at random", "dice", "`deck`"),
        ("roll a = «omen»", "type", "draw a from omen"),
        ("draw «5» from omen", "syntax", "needs a name"),
        ("pick a from p by «it»", "syntax", "by lowest it"),
        ("pick a from p «with» lowest it", "syntax", "Write `by`"),
        ("pick a from unit by lowest hp«, highest» speed", "syntax", "break ties"),
        ("give a = highest(xs «by» it)", "syntax", "pick weakest"),
        ("give a = highest(«[Scout]»)", "type", "by highest hp"),
        ("give a = «p - lowest(p)»", "type", "`p - [lowest(p)]`"),
        ("give a = count([Scout] where «HP» > 0)", "unknown-name", "Write `hp`"),
        ("give a = [1, 2] in «p»", "type", "`count(… - p) is 0`"),
        ("pool q = 3d6 / give a = «average»(q)", "dice", "`sum(q) / count(q)`"),
        ("roll a = «2 mild»", "dice", "`2 times mild`"),
        ("roll a = «n * mild»", "ambiguous", "`n times mild`"),
        ("roll a = explode(«mild»)", "dice", "pool faces = 3 times mild"),
        ("roll a = highest(«3 times mild», 2)", "type", "pool faces = 3 times mild"),
        ("track r = 1..6 / draw a from «r»", "type", "as a list"),
        ("draw a from («mild» where it > 0)", "dice", "roll face = mild"),
        ("mild = 1 / roll a = d4 + «mild»", "ambiguous", "your own number"),
        ("«shuffle» omen", "syntax", "`set` the stock"),
    ],
)
def test_a_faulty_step(steps, code, words):
    rejected(rule(steps), code, words)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("deck big: «10001 times 1»", "limit", "at most 10,000 cards"),
        ("deck big: «1..1000000000000»", "limit", "10,000"),
        ("die «flat»: 0 times 1", "cell", "no faces"),
        ("die odd: «1», Hit", "syntax", "mixes members"),
        ("die odd: 1, «2 * 3»", "ambiguous", "`2 times 3`"),
        ("deck sky: «3 Sun»", "syntax", "`3 times Sun`"),
        ("deck sky: «Sun x3»", "syntax", "`3 times Sun`"),
        ("deck sky: «Sun × 3»", "syntax", "`3 times Sun`"),
        ("deck sky\n  | Card | «Qty» |\n  | Sun | 3 |", "ambiguous", "write `Copies`"),
        ("die sky\n  | Face | «Sides» |\n  | Sun | 3 |", "ambiguous", "`Sides: whole`"),
        ("deck sky\n  | «Copies» | Card |\n  | 3 | Sun |", "syntax", "first column"),
        ("die sky\n  | «d6» | Face |\n  | 1-6 | Sun |", "syntax", "`random` table"),
        (example("run f()", "expect chance(1 in p «|» 3 in p) > 0%"), "syntax", "`given`"),
        ("deck few: «-1» times Ace", "cell", "no number of copies"),
        ("deck men of «unit»: Scout", "type", "draw from a list"),
        ("value men: «pool of unit» = [Scout]", "type", "list of unit"),
        ("random r\n  | R |\n  | a |\n  | {«3» different r} |", "dice", "the 2 rows"),
    ],
)
def test_a_faulty_declaration(text, code, words):
    rejected(HEAD + text, code, words)


def test_a_column_that_only_looks_like_copies_is_a_figure():
    passes(
        "deck a\n  | Card | Count |\n  | Low | +1 |\n  | High | -1 |\n"
        "deck b\n  | Card | Qty: whole |\n  | Gold | 3 |\n"
        + expecting("count(a) is 2 and count(b) is 1 and Gold.qty is 3")
    )


def test_a_column_of_several_items_can_be_set_and_explained(tmp_path):
    (tmp_path / "game.rules").write_text("""ruleset "Game"
choice gear: Rope, Torch
record bag
  | Bag   | Pips: list of 1..6 | Kit: set of gear |
  | Small | 1, 2               | Rope             |
value given = count([1, none, 3] where it is not none and it > 1)
rule f()
  track b = Small
  set b.pips[1] = 99
  set b.kit = [Torch, Rope]
  give large = count((b.pips + [none]) where it is not none and it > given)
""")
    said = rules("run", "game.rules", "f", "--explain", cwd=tmp_path).stdout
    assert said.count("can go no") == 1 and "is now 6" in said and "Large is 2" in said, said


def test_real_cards_are_typed_for_each_round(tmp_path):
    steps = (
        "track t = 0 / repeat n times: / .draw h = 2 from omen / .pool q = 2 times blade / "
        ".set t = 100 * t + 10 * count(h, Star) + count(q, Hit)"
    )
    (tmp_path / "game.rules").write_text(f'ruleset "Game"\n{rule(steps)}')
    real = ["h=Star,Star", "h=Raven,Star", "q=[Hit, Miss], [Hit, Hit]"]
    ran = rules("run", "game.rules", "f", "--json", *(f"--rolled={r}" for r in real), cwd=tmp_path)
    assert json.loads(ran.stdout) == {"t": 2112}


def test_a_die_brings_the_set_of_its_faces_to_the_screen():
    files = built("ladder rank: Low, Top\ndie d of rank: Low, Top\nrule f()\n  roll r = d")
    assert "game.html" in files


def test_cards_and_totals_are_not_called_dice():
    steps = (
        "pool a = 3d6 / pool b = 2 times 2d6 / draw c = 2 from omen / give d = count(a, 6) / "
        "give e = count(b, 6) / for u in [Scout]: / .stop if u.hp > n"
    )
    sheet = built(rule(steps))["game.md"]
    assert "the number of dice in *a* that show 6" in sheet
    assert "the number of items in *b* that are 6" in sheet
    assert "Draw 2 from the full *omen* deck" in sheet and "Stop going through them if" in sheet


def test_the_new_words_are_still_names_and_units():
    text = """
        measure count: times, at = 2 times
        rule f(where: whole, by: whole = 1)
          from = 3 times + 1 at
          draw = where + by
          pick = draw
          give deck = pick + from / 1 times
        example "Names"
          expect f(2).deck is 8
    """
    passes(text)
    assert "3 times + 1 at" in fixed(text)


def test_a_house_rule_changes_the_copies_of_a_deck():
    base = 'ruleset "Base"\n' + HEAD + "rule f()\n  draw card from omen\n  roll face = mild\n"
    house = """
        ruleset "House"
          extends "base"
        amend omen
          | Omen     | Copies |
          | Raven    | 5      |
          | new Moon | 1      |
        replace die mild: 1, 9
        example "More ravens"
          run f()
          expect chance(card is Raven) is 62.5% and average(face) is 5
    """
    sheet = built(house, base=base)["game.md"]
    assert "| Raven  |    5 ◆ |    63% |" in sheet


def test_a_sheet_and_the_json_have_the_copies_and_chances():
    files = built(HEAD + "deck lottery: 1..49, 2 times 0\n")
    lines = {" ".join(line.split()) for line in files["game.md"].splitlines()}
    assert {"| 3 | 2 | 67% |", "| Miss | 2 | 67% |", "| 1 to 49 | 1 | 2% |"} <= lines
    assert "| Card | Copies | Chance of each |" in lines
    schema("ruleset").validate(data := json.loads(files["game.json"]))
    assert data["dice"][0]["faces"] == [{"face": 2, "copies": 1}, {"face": 3, "copies": 2}]


def test_diff_and_fmt_know_dice_and_decks(tmp_path):
    old = (
        'ruleset "T"\n\ndie mild: 2, 3\n\ndeck omen: Raven, Star\n\nrule f()\n  draw a from omen\n'
    )
    (tmp_path / "old.rules").write_text(old)
    new = old.replace("2, 3", "2, 2 times 3").replace("Raven, Star", "Raven,   2   times Star")
    (tmp_path / "new.rules").write_text(new.replace("from omen", "from omen   where it>Raven"))
    assert rules("fmt", "new.rules", cwd=tmp_path).exit_code == 0
    said = " ".join(rules("diff", "old.rules", "new.rules", cwd=tmp_path).stdout.split())
    assert "die mild" in said and "copies of 3" in said and "deck omen" in said, said
    assert "that are above Raven" in said, said
