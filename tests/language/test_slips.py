"""The usual slips. Each gets one message, at its own place, with a next step that mends it."""

import pytest
from marked import PARTS, block, example, rejected, table

RULE = "rule f(x: whole, maybe: whole?, wind)"


@pytest.mark.parametrize(
    ("step", "code", "advice"),
    [
        ("give a = x «==» 1", "syntax", "Write `is`"),
        ("give a = x «=» 1", "syntax", "Write `is`"),
        ("give a = x «!=» 1", "syntax", "Write `is not`"),
        ("give a = x > 1 «&&» x < 5", "syntax", "Write `and`"),
        ("give a = x «is >» 1", "syntax", "Write `>`"),
        ("give a = x «is in» 1..5", "syntax", "Write `in`"),
        ("give a = x «is not in» 1..5", "syntax", "Write `not in`"),
        ("give a = «x is 1..5»", "type", "Write `in`"),
        ("give a = 1 < x «<» 5", "syntax", "`and`"),
        ("give a = x > 1 and «<» 5", "syntax", "nothing on its left"),
        ("give a = x > «1 AND» x < 5", "syntax", "lower case"),
        ("give a = x is 1 or «2»", "type", "`x in [1, 2]`"),
        ("give a = wind is not Calm or «Gusty»", "type", "`wind not in [Calm, Gusty]`"),
        ("give a = maybe or «0»", "type", "`or else 0`"),
        ("give a = not «maybe»", "type", "`maybe is not none`"),
        ("give a = «7 %» 2", "syntax", "`mod`"),
        ("give a = x «%» 2", "syntax", "`mod`"),
        ("give a = «3 x» 2", "syntax", "`*`"),
        ("give a = x «//» 2", "syntax", "`floor(a / b)`"),
        ("give a = «.»5", "syntax", "`0.5`"),
        ("give a = 1 «if» x > 0 else 2", "syntax", "`if … then … else …`"),
        ("give a = 1 + «if» x > 0 then 1 else 2", "syntax", "parentheses"),
        ("give a = «true»", "unknown-name", "`yes`"),
        ("give a = «None»", "unknown-name", "`none`"),
        ("give a = «Clam»", "unknown-name", "`Calm`"),
        ("give a = «all_out»", "unknown-name", "`All-Out`"),
        ("give a = «mabye»", "unknown-name", "`maybe`"),
        ("give a = wind.«bonsu»", "unknown-name", "`bonus`"),
        ("give a = wind.«Bonus»", "unknown-name", "`.bonus`"),
        ("give a = wind is «Nimble»", "unknown-name", "The members of `wind` are Calm"),
        ("give a = «Gusty-1»", "unknown-name", "`Gusty - 1`"),
        ("give a = Push It «to» the Limit", "syntax", '`"Push It to the Limit"`'),
        ("give a = «$»500", "syntax", "`measure money: dollar`"),
        ("give a = «€500»", "syntax", "`5 euro`"),
        ("give a = «5 kgs»", "unknown-name", "add `kgs = 1 kg` to `measure mass`"),
        ("give a = x in 10..«90 step» 10", "syntax", "`[10, 20, 30]`"),
        ("give a = dice(1, x).«sides»", "type", "Step dice"),
        ("give a = highest(«dice(1, x)»)", "type", "Step dice"),
        ("give a = «5 ft»", "unknown-name", "`measure amount: ft`"),
        ("give a = 5«'»", "syntax", "Declare a unit"),
        ("give a = 0+ «km»", "unknown-name", "`0 km+`"),
        ("give a = «flor»(x)", "unknown-name", "`floor`"),
        ("give a = max«(»x, 1", "syntax", "never closed"),
        ("give a = «1 to» 5", "syntax", "`1..5`"),
        ("give a = max(x«:» 1)", "syntax", "`x = …`"),
        ("give a = «10% + 1/2»", "type", "`50%`"),
        ("give a = «2x»", "unknown-name", "`2 * x`"),
        ("give a = «hit points»", "syntax", "`hit_points`"),
        ("give a = «10% * 2» > 15%", "ambiguous", "200%"),
        ("give «Damage» = 1", "syntax", "`damage`"),
        ("give «hit points» = 1", "syntax", "`hit_points`"),
        ("give «mod» = 1", "syntax", "`modifier`"),
        ("give «y»", "syntax", "`give y = …`"),
        ("«Damage» = 1", "syntax", "`damage`"),
        ("«return» x", "syntax", "`give name = …`"),
        ("«let» y = 1", "syntax", "`name = …`"),
        ("«x» += 1", "syntax", "`set x = x + …`"),
        ("«f»(1)", "syntax", "`result = f(…)`"),
        ("«expect» x > 1", "syntax", "`example`"),
        ("«Roll» two dice and add your skill.", "syntax", "`>`"),
        ("«Don»'t forget the toll", "syntax", "`>`"),
        ("«/»/ a remark", "syntax", "`#`"),
        ("require x > «1»", "syntax", "message"),
        ("«roll» 2d6", "syntax", "`roll result = 2d6`"),
        ("«roll» = 2d6", "syntax", "`roll result = …`"),
        ("total = «roll» 2d6", "syntax", "`roll result = 2d6`"),
        ("total = «roll»(2d6)", "unknown-name", "`roll total = 2d6`"),
        ("give hit = «2d6 + x >= 7»", "type", "`roll total = 2d6 + x`"),
        ("roll «d20» = d20", "syntax", "is a die"),
        ("roll a = x «d6»", "syntax", "`dice(x, 6)`"),
        ("roll a = «xd6»", "unknown-name", "`dice(x, 6)`"),
        ("roll a = «3d»+2", "dice", "`3D`"),
        ("roll a = «2d6x10»", "dice", "`2d6 * 10`"),
        ("roll a = «4d6d1»", "dice", "`4d6kh3`"),
        ("roll a = 3d6!!«!»", "dice", "`3d6!`"),
        ("roll a = «d% + 10»", "type", "`10%`"),
        ("roll a = dice(x, 6)«!»", "dice", "`explode(…)`"),
        ("roll a = «explode(dice(x, 1))»", "dice", "a d1 cannot explode"),
        ("roll a = «explode(2dF)»", "refused", "cannot explode"),
        ("roll a = 4d6 «drop» lowest", "syntax", "`4d6kh3`"),
        ("roll a = 3d6 «x» 5", "syntax", "`*`"),
        ("give a = x / «4 rounded» down", "syntax", "`floor(…)`"),
        ("give a = (x / 4) «rounded» up", "syntax", "`ceil(…)`"),
        ("give a = «rounddown»(x / 2, 0)", "unknown-name", "`floor(x)`"),
        ("give a = if(x > 3«,» 1, 0)", "syntax", "`if … then … else …`"),
        ("give a = «10% <= 45% * x»", "type", "`… * 200%`"),
    ],
)
def test_in_a_step(step, code, advice):
    rejected(PARTS + block(RULE, step), code, advice)


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        (["if x > «1»", "  give a = 1"], "Add `:`"),
        (["if x «=» 1:", "  give a = 1"], "Write `is`"),
        (["if x > 1 «then»", "  give a = 1"], "`:`"),
        (["if x > 1: «give» a = 1"], "indented line"),
        (["if x > 1:", "  give a = 1", "«elif» x > 0:", "  give a = 2"], "`else if`"),
        (["if x > 1:", "  give a = 1", "«else» x > 0:", "  give a = 2"], "`else if`"),
        (["if x > 1:", "  give a = 1", "«otherwise»:", "  give a = 2"], "`else:`"),
        (["if x > 1:", "  give a = 1", "  «else»:", "  give a = 2"], "Line it up"),
        (["if x > 1:", "  give a = 1", "«end»"], "Remove it"),
        (["«if x > 1»:", "give a = 1"], "Indent its steps"),
        (["give a = 1", "  «give b = 2»"], "line up"),
        (["«while» x > 1:", "  give a = x"], "`repeat until …:`"),
        (["give a = x «+»", "  1"], "parentheses"),
        (["give a = x", "  «+» 1"], "parentheses"),
        (['«example» "Inside"', "  run f(1)", "  expect a is 1"], "margin"),
    ],
)
def test_in_the_layout_of_steps(lines, advice):
    rejected(PARTS + block(RULE, *lines), "syntax", advice)


@pytest.mark.parametrize(
    ("head", "code", "advice"),
    [
        ("rule f(x: whole)«:»", "syntax", "Remove the `:`"),
        ("rule «f»", "syntax", "`(`"),
        ("rule «Attack»()", "syntax", "`attack`"),
        ("rule «melee attack»()", "syntax", "`melee_attack`"),
        ("rule «melee-attack»()", "syntax", "`melee_attack`"),
        ("rule f(«hit points»: whole)", "syntax", "`hit_points`"),
        ("rule f(x: whole «y»: whole)", "syntax", "`,`"),
        ("rule f(«x»)", "unknown-name", "`x: whole`"),
        ("rule f(«x» = yes)", "unknown-name", "`x: flag = yes`"),
        ("rule f(«x» = Calm)", "unknown-name", "`x: wind = Calm`"),
        ("rule f(x: wind = «d8»)", "type", '`"d8"`'),
        ("rule f(«wnd»)", "unknown-name", "`wind`"),
        ("rule f(x: «int»)", "unknown-name", "`whole`"),
        ("rule f(x: «float»)", "unknown-name", "`number`"),
        ("rule f(x: «boolean»)", "unknown-name", "`flag`"),
        ("rule f(x: «yes/no»)", "type", "`flag`"),
        ("rule f(x: «Wind»)", "unknown-name", "`wind`"),
        ("rule f(x: whole = «none»)", "type", "`?`"),
        ("rule f(x: length = «0»)", "type", "`0 m`"),
    ],
)
def test_in_the_head_of_a_rule(head, code, advice):
    rejected(PARTS + block(head, "give a = 1"), code, advice)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("«toll» = 3", "`value`"),
        ("choice colour: «red», blue", "`Red`"),
        ("ladder size: «d4», d6", '`"d4"`'),
        ("choice spell: Hunter«'s Mark, Bless»", "quotes"),
        ("choice colour: Red,\n  «Blue»", "one line"),
        ("measure length: «in», ft = 12 in", "`inch`"),
        ("section «Combat»", "quotes"),
        ("«Some» prose that was pasted here.", "`>`"),
        ("hidden «replace» value toll = 1", "`replace hidden`"),
        ("replace «toll» = 1", "`replace value toll = …`"),
        ("amend toll «=» 1", "`replace value toll = …`"),
        ("amend «table» loot\n  | d6 | Gold |\n  | 1 | 2 |", "`amend loot`"),
        ('example "Loop"\n  for n in 1..3«:»\n    expect n > 0', "Remove the `:`"),
        ("table t(x: 1..2)\n  «X | R»\n  1 | 1\n  2 | 3", "Begin each row"),
    ],
)
def test_in_a_declaration(text, advice):
    rejected(text, "syntax", advice)


@pytest.mark.parametrize(
    "text",
    [
        "rule f(x: whole)\n«y = x»\ngive a = y\ngive b = 2\n",
        "rule f(x: whole)\n  if x > 1:\n    give a = 1\n«else:»\n    give a = 2\n",
        'example "Flat"\n«expect yes»\nexpect not no\n',
        "table t(x: 1..2)\n«| X | R |»\n| 1 | 1 |\n| 2 | 3 |\n",
        'ruleset "Flat"\n«die d6»\nrule f()\n  roll a = 3D\n',
    ],
)
def test_lost_indentation_is_one_mistake(text):
    rejected(text, "syntax", "at the margin", "Indent")


@pytest.mark.parametrize(
    "text",
    [
        "value «max hp» = 3\nvalue half = max_hp / 2\n",
        "value «MAX_HP» = 3\nvalue half = MAX_HP / 2\n",
        'section "Tolls"\n  «value a = 1»\n  value b = 2\nvalue c = a + b\n',
        "«enum» colour: Red, Blue\nvalue c = Red\n",
        "measure length: m, «1 km» = 1000 m\nvalue far = 2 km\n",
        table("choice arm", "Arm | Cost", "Axe | 1 | «2»") + block("rule f(arm)", "give a = arm.x"),
    ],
)
def test_what_a_faulty_declaration_names_is_not_also_unknown(text):
    rejected(text, "syntax")


def test_a_faulty_roll_is_not_also_unknown_to_an_example():
    rules = block("rule f()", "roll hit = «d66»") + block("rule g()", "blow = «ff»()")
    lines = ("run f()", "rolled hit = 3", "run g()", "rolled blow.hit = 3", "expect blow.hit is 3")
    rejected(rules + example(*lines), "dice unknown-name")


def test_independent_mistakes_come_in_one_run():
    rejected(
        'ruleset "Faulty"\n  version «1.0»\n'
        + "value a = 1 «+»\nvalue b = «zz»\n"
        + block("rule f(x: whole)", "give p = «yy»", "give q = p + 1", "give r = «x + 1%»")
        + block("rule g()", "give p = 1 «==» 1", "give q = «)»")
        + table("table t(n: 1..6)", "N | R", "1-2 | «1O»", "«4-6» | 2")
        + example("expect «ww» is 1", "expect «1 + 1%» is 2"),
        "syntax unknown-name type cell gap",
    )


@pytest.mark.parametrize(
    ("lines", "code", "advice"),
    [
        (["run «f»"], "type", "`run attack(skill = 3)`"),
        (["run «F»()"], "syntax", "`f`"),
        (["«rolled total = 1»", "run f()"], "syntax", "below the `run`"),
        (["run f()", "«roll» total = 1"], "syntax", "`rolled`"),
        (["run f()", "expect «half» > 0"], "unknown-name", "`give half = …`"),
        (["run f()", "expect total «=» 3"], "syntax", "Write `is`"),
        (["run f()", "rolled total = 3, «4»"], "syntax", "brackets"),
        (["run f()", "expect average(«total > 3») > 0"], "type", "`chance(…)`"),
        (["run f()", "expect not «refused»"], "unknown-name", "`chance(refused)`"),
        (["run f()", "expect «chance(total > 3) is 1/2»"], "type", "`50%`"),
        (["expect «f()».total > 0"], "dice", "`run f(…)`"),
    ],
)
def test_in_an_example(lines, code, advice):
    rejected(
        block("rule f()", "roll total = d6", "half = total / 2") + example(*lines), code, advice
    )


@pytest.mark.parametrize(
    ("text", "code", "advice"),
    [
        (table("table t(x: 1..3)", "X | R", "1 | 1", "«2 or 3» | 2"), "cell", "`1, 3`"),
        (table("table t(x: 1..3)", "X | R", "1 | 1", "«else» | 2"), "cell", "`otherwise`"),
        (table("table t(x: 1..3)", "X | R", "«1ft» | 1", "2+ | 2"), "cell", "not a whole number"),
        (table("table t(x: 1..3)", "X | R", "1 | 1", "«any» | 2"), "overlap", "`otherwise`"),
        (table("table t(x: 1..3)", "X | R", "«otherwise» | 1", "1 | 2"), "cell", "Move it"),
        (table("table t(x: 1..9)", "X | R", "«1-Mar» | 1", "4+ | 2"), "cell", "date"),
        (table("table t(wind)", "Wind | R", "«Calm/Breezy» | 1"), "unknown-name", "`Calm, Breezy`"),
        (
            table("table t(wind)", "Wind | R", "«Calm or Gusty» | 1"),
            "unknown-name",
            "`Calm, Gusty`",
        ),
        (table("table t(wind, trait)", "«Wind / Trait» | Old", "any | 1"), "cell", "`Rows \\ Col"),
        (
            table("table t(wind, trait)", "Wind | «Traits» | R", "any | Old | 1"),
            "unknown-name",
            "`Trait`",
        ),
        (
            table("table t(wind, «trait»)", "Wind | Kind | R", "any | Old | 1", "any | Nimble | 2"),
            "unknown-name",
            "`Trait`",
        ),
        (table("bands b", "«2d6» | Result", "6- | Miss", "7+ | Hit"), "cell", "Swap"),
        (table("bands b", "B | Far", "In | «3-5 ft»", "Out | 6-9 ft"), "unknown-name", "`ft`"),
        (table("choice c", "C | Far", "In | «30 ft»", "Out | 60 ft"), "unknown-name", "`ft`"),
        (table("choice c", "C | Cost", "In | «n/a»", "Out | 3"), "type", "`Cost: text`"),
        (table("choice c", "C | Foe", "In | «2d6 rats»", "Out | 2d4"), "cell", "`: text`"),
        (table("choice c", "C | Add: code", "In | «+2»", "Out | +1D"), "type", "`0D+2`"),
        (table("choice c", "C | Time: «Day»", "In | 1"), "unknown-name", "no type"),
        (table("choice c", "C | Cost", "In | 1") + "value v = «c»(In)", "type", "`choice`"),
        (
            table("table t(x: 1..2)", "X | R", "any | Calm") + "value v = «t(1) is Calm»",
            "type",
            "`Result: wind`",
        ),
        (
            table("table t(x: 1..2)", "X | A | B", "any | 1 | 2") + "value v = «t(1) + 1»",
            "type",
            "`t(1).a`",
        ),
        (
            table("table t(x: 1..2)", "X | A", "any | 1") + "value v = t(1).«a»",
            "type",
            "Remove `.a`",
        ),
        ("value v = sum(«[Calm, Gusty].toll»)", "type", "Give Calm a value"),
    ],
)
def test_in_a_table(text, code, advice):
    rejected(PARTS + text, code, advice)


@pytest.mark.parametrize(
    ("header", "cell", "advice"),
    [
        ("Weight: mass", "lb20,000", "`20,000 lb`"),
        ("Tons", "2D×10", "`2d6 × 10`"),
        ("Damage: dice", "1d4 piercing", "`piercing` a column of its own"),
    ],
)
def test_a_cell_as_rulebooks_print_it(header, cell, advice):
    rejected(PARTS + table("choice arm", f"Arm | {header}", f"Axe | «{cell}»"), "cell", advice)


def test_gaps_that_come_from_notation():
    rows = (f"{'«' * (n > 1)}{n}1–{n}6{'»' * (n > 1)} | {n}" for n in range(1, 7))
    rejected(table("table t(x: 11..66)", "D66 | R", *rows), "gap", "`[11..16, 21..26, …")
    rows = ("Bad | «1–3»", "Mixed | 4/5", "Good | «6»")
    rejected(table("bands result", "Result | Die", *rows), "gap", "`4–5`")


@pytest.mark.parametrize(
    ("cell", "step", "advice"),
    [
        ("$25", "sum(«all.cost»)", "`measure money: dollar`, and head its column `Cost: money`"),
        ("Cr1,000", "«one.cost * 2»", "declare `measure money: Cr`"),
        ("T5", "floor(«one.cost»)", "head its column `Cost: mass`"),
        ("Str+d4", "«d6 + one.cost»", "`Cost` holds text, such as `Str+d4`"),
    ],
)
def test_reckoning_with_a_column_of_text(cell, step, advice):
    wares = table("choice ware", "Ware | Cost", f"Pike | {cell}")
    rule = block("rule f(one: ware, all: list of ware)", f"give a = {step}")
    rejected(PARTS + wares + rule, "type", advice)


@pytest.mark.parametrize(
    ("braces", "code", "advice"),
    [
        ("2d6 «x» 10", "syntax", "To multiply, write `*`"),
        ("2d6 times «10»", "unknown-name", "`* 10`"),
        ("«left or right»", "unknown-name", "rows of a `random` table"),
        ("«red/green/blue»", "unknown-name", "rows of a `random` table"),
    ],
)
def test_a_rulebook_habit_in_braces(braces, code, advice):
    rejected(PARTS + table("random find", "Find", f"a {{{braces}}} thing"), code, advice)
