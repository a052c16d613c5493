"""The screen in a real browser, opened from a file with no network."""

from html import escape

import pytest
from support import RULESETS, built, checked
from table_side import (
    AXE,
    DESKTOP,
    GENERATED,
    LOADED_DICE,
    PHONE,
    chances,
    come_to,
    faults_of_access,
    fill_in,
    form,
    lit,
    outcome,
    pairs,
    press,
    road,
    steps,
    story,
    throw,
    unfold,
)

from rules_dsl.model.figures import Figures
from rules_dsl.publish.sheet import index_html, sheet_files

needs_axe = pytest.mark.skipif(not AXE.exists(), reason="needs `npm ci`")

TRINKET = '</script><img src=x onerror=alert(1)><!-- & "a" `$`'


def test_one_tap_rolls_and_shows_the_outcome_the_dice_and_the_rows(visit):
    page = visit()
    page.evaluate(LOADED_DICE)
    card = form(page, "drive")
    assert card.locator("input:visible").evaluate_all("all => all.map(one => one.value)") == [
        *("3D", "100")
    ]
    press(card, "Roll")
    assert outcome(card) == {"Result": "Clean"}
    assert card.locator(".throw").inner_text() == "Total, 3D 6 6 6 → 18"
    assert pairs(card, ".facts") == {"Target": "6", "Distance": "100/3 m"}
    assert lit(page, "pace") == ["Slow", "6", "×1/3"] and lit(page, "grip") == ["Slow", "0"]
    assert page.get_by_role("status").text_content() == "Result: Clean"
    press(card, "Missed by: Clean")
    box = page.locator("#card-mishap .lit").first.bounding_box()
    assert 0 < box["y"] < PHONE["height"] - 100


def test_real_dice_are_asked_for_and_the_steps_are_told(visit):
    page = visit()
    card = form(page, "drive")
    card.get_by_text("More").tap()
    card.get_by_label("Wet").tap()
    card.get_by_label("Pace").select_option("Fast")
    press(card, "Raise Load")
    press(card, "Raise Load")
    press(card, "Raise Skill")
    fill_in(card, **{"Speed (m)": "1 km"})
    assert throw(card, 25) == ["Throw 4 six-sided dice for total."]
    assert card.get_by_role("alert").inner_text() == "4D gives 4 to 24, not 25."
    page.keyboard.type("14\n")
    assert outcome(card) == {"Result": "Skid"}
    assert steps(card) == [
        "Look up pace Fast and wet yes in “Grip”: the row “Fast | yes” says 2.",
        "Target is 16: Fast’s target (11) + (the grip for pace Fast and wet yes) + load (2) + 1,"
        " since load (2) is above 1.",
        "Throw: skill 4D → total 14",
        "Roll 4D for total: the dice at the table gave 14.",
        "Look up missed by 2 in “Missed by”: the row “1–3” says Skid.",
        "Result is Skid: the mishap for (target (16) − total (14), but at least 0).",
        "Distance is 2000 m: speed (1000 m) × Fast’s share (2).",
    ]
    assert lit(page, "grip") == ["Fast", "2"] and lit(page, "mishap")[0] == "Skid"


def test_a_formula_shows_its_answer_once_and_an_output_names_its_call(visit):
    game = """
        formula guard(skill: whole) = 2 + skill
        formula is_sharp(edge: whole) = edge > 1
        hidden rule swing()
          roll total = d6
        rule parry()
          foe = swing()
          give holds = guard(foe.total) > 7 and guard(foe.total) < 9 and is_sharp(foe.total)
    """
    page = visit(built(game)["game.html"])
    page.evaluate(LOADED_DICE)
    press(form(page, "parry"), "Roll")
    *_, guard, sharp, holds = steps(form(page, "parry"))
    assert guard == "The guard for 6 is 8: 2 + skill (6)."
    assert sharp == "6 is sharp, since edge (6) is above 1."
    assert holds.startswith("Holds applies, since the guard for the foe’s total (6) is above 7")
    assert steps(form(page, "parry")).count(guard) == 1


def test_a_refusal_shows_its_message_and_a_bad_input_is_pointed_at(visit):
    card = form(visit(), "drive")
    unfold(card)
    card.get_by_label("Pace").select_option("Fast")
    fill_in(card, Load="3")
    press(card, "Roll")
    assert card.locator(".refusal").inner_text() == "Not allowed. A load of 3 allows no haste."
    assert steps(card) == [
        "Load (3) is at least 3 and pace (Fast) is not Slow, which is not allowed."
    ]
    fill_in(card, Skill="lots")
    press(card, "Roll")
    assert 'not "lots"' in card.locator(".refusal").inner_text()
    assert card.locator(".blamed label").all_inner_texts() == ["Skill"]


def test_the_chances_follow_the_inputs_in_a_worker(visit):
    """3d6 reach 6 in 206 of 216 ways, and 11 in half. They come to 8 to 10 in 73."""
    page = visit()
    card = form(page, "drive")
    assert chances(card)["Clean"] == pytest.approx(95, abs=4)
    unfold(card)
    card.get_by_label("Pace").select_option("Fast")
    assert chances(card) == pytest.approx({"Clean": 50, "Skid": 34, "Crash": 16}, abs=5)
    assert "Estimated" in card.locator(".chances").inner_text() and page.workers


def test_a_fight_of_changed_presets_is_thrown_and_told_round_by_round(visit):
    page = visit()
    card = form(page, "duel")
    hero = card.get_by_role("group", name="Hero").first
    unfold(hero)
    fill_in(hero, HP="9")
    asked = throw(card, 3, 8, 6)
    assert asked == [
        "Guard throws 1 six-sided die for blow.",
        "Brute throws 1 twelve-sided die for reply.",
        "Guard throws 1 six-sided die for blow.",
    ]
    assert outcome(card) == {"Won": "yes"}
    assert pairs(card, ".facts") == {"Hero HP": "1", "Foe HP": "0"}
    card.get_by_text("Steps").tap()
    rounds = card.locator(".steps summary").all_inner_texts()
    assert rounds == ["Round 1 → foe HP 4, hero HP 1", "Round 2 → foe HP 0"]
    assert steps(card)[-3:-1] == [
        "Foe HP drops by blow (6) to 0, and can go no lower.",
        "Foe HP is 0, which ends it after 2 rounds.",
    ]
    assert lit(page, "fighter") == ["Guard", "Brute", "5", "7", "1d6", "1d12"]


def test_a_throw_can_be_undone_and_the_rest_left_to_the_screen(visit):
    page = visit()
    page.evaluate(LOADED_DICE)
    card = form(page, "duel")
    throw(card, 3)
    assert story(card) == ["Round 1.", "Guard rolls 3 on 1d6 for blow."]
    assert card.get_by_text("Hero HP 5, foe HP 4.").is_visible()
    press(card, "Undo")
    page.keyboard.type("1\n")
    press(card, "Roll the rest for me")
    assert pairs(card, ".facts") == {"Hero HP": "0", "Foe HP": "6"}


def test_a_list_a_set_and_the_faces_of_a_pool(visit):
    card = come_to(form(visit(), "haggle"))
    for _ in range(4):
        press(card, "Add to Basket")
    card.get_by_role("combobox", name="Basket 2").select_option("Rope")
    press(card, "Remove Basket 1")
    unfold(card)
    card.get_by_role("checkbox", name="Torch").tap()
    throw(card, "6 5 1")
    assert outcome(card) == {"Bill": str(5 + 1 + 1 - 1 - 2)}


def test_a_random_table_rolls_and_an_authors_text_stays_text(visit):
    page = visit()
    page.evaluate("Math.random = () => 0.5")
    press(form(page, "find"), "Roll")
    assert outcome(form(page, "find")) == {"Find": f"6 coins and {TRINKET}"}
    assert lit(page, "find")[0] == "1–5" and lit(page, "trinket") == ["1–2", TRINKET]
    assert steps(form(page, "find"))[-2:] == [
        f"In “Trinkets”, 2 gives “{TRINKET}”.",
        f"Find comes to “6 coins and {TRINKET}”.",
    ]
    press(page, "Log")
    assert TRINKET in page.get_by_role("dialog").inner_text()
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_the_chances_of_a_random_table_go_by_row_and_its_header_rolls_it(visit):
    game = """
        random mood(charm: 0..2)
          | d4 + charm | Mood             |
          |------------|------------------|
          | 1–3        | sulks {1d4} days |
          | otherwise  | smiles           |
    """
    card = form(visit(built(game)["game.html"]), "mood")
    card.get_by_role("radio", name="2").tap()
    expected = {"1–3: sulks 1d4 days": 25, "otherwise: smiles": 75}
    assert chances(card) == pytest.approx(expected, abs=5)
    card.page.evaluate(LOADED_DICE)
    press(card, "d4")
    assert outcome(card) == {"Mood": "smiles"}


def test_dice_in_notes_and_cells_roll_but_modifiers_and_names_do_not(visit):
    page = visit()
    page.evaluate(LOADED_DICE)
    assert page.locator("#section-1 .dice").all_inner_texts() == ["2d6+1", "3D+2", "1d4", "2d8"]
    for dice, total in (("2d6+1", "13"), ("3D+2", "20"), ("2d8", "16")):
        press(page, dice)
        assert page.locator(".notice .total").inner_text() == total


def test_the_log_and_the_inputs_survive_a_reload(visit):
    page = visit()
    fill_in(form(page, "drive"), Skill="2D+1")
    throw(form(page, "drive"), 3)
    page.reload()
    skill = page.get_by_role("textbox", name="Skill")
    assert skill.input_value() == "2D+1"
    press(page, "Log")
    assert page.locator(".log strong").all_inner_texts() == ["Result: Skid"]
    press(page, "Clear the log")
    assert page.locator(".log > li").count() == 0
    press(page.get_by_role("dialog"), "Undo")
    assert page.locator(".log > li").count() == 1


def test_search_narrows_the_sheet_and_the_bar_leads_anywhere(visit):
    page = visit()
    titles = page.locator(".card .title:visible")
    page.get_by_role("searchbox").fill("SKÍD")
    assert titles.all_inner_texts() == ["Missed by"]
    page.get_by_role("searchbox").fill("dragon")
    assert page.get_by_text("Nothing on this sheet has “dragon”.").is_visible()
    press(page, "Go to")
    press(page.get_by_role("dialog"), "Duel")
    assert titles.count() == 10 and 0 <= form(page, "duel").bounding_box()["y"] < 20
    bar = page.locator(".bar").bounding_box()
    assert bar["y"] + bar["height"] == pytest.approx(PHONE["height"], abs=1)


def test_the_keyboard_alone_finds_fills_and_rolls_a_form(visit):
    page = visit(size=DESKTOP)
    page.evaluate(LOADED_DICE)
    page.keyboard.type("/drive\n")
    for key in ("Tab", "ArrowDown", "ArrowDown", "Tab", "9", "Enter"):
        page.keyboard.press(key)
    card = form(page, "drive")
    assert card.locator(".throw").inner_text() == "Total, 1D 6"
    assert pairs(card, ".facts")["Distance"] == "3 m"


def test_it_works_in_a_sandbox_without_storage_or_workers(visit):
    outer = '<meta http-equiv="Content-Security-Policy" content="worker-src \'none\'">'
    frame = f'<iframe sandbox="allow-scripts" width=340 height=700 srcdoc="{escape(road())}">'
    page = visit(f'<meta charset="utf-8">{outer}{frame}</iframe>')
    inside = page.frame_locator("iframe")
    card = form(inside, "drive")
    assert chances(card)["Clean"] == pytest.approx(95, abs=4) and not page.workers
    throw(card, 3)
    press(inside, "Log")
    assert "Result: Skid" in inside.get_by_role("dialog").inner_text()


def test_the_policy_forbids_the_network_and_any_other_script(visit):
    blocked = visit().evaluate(
        """() => new Promise((resolve) => {
          const seen = [];
          addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
            if (seen.push(effectiveDirective) === 2) resolve(seen.sort());
          });
          const script = document.createElement("script");
          script.text = "document.title = 'run'";
          document.body.append(script);
          fetch("data:,").catch(() => {});
        })"""
    )
    assert blocked == ["connect-src", "script-src-elem"]


def test_paper_and_a_browser_without_scripts_get_the_same_plain_sheet(visit, browser):
    page = visit(size=DESKTOP)
    press(form(page, "drive"), "Roll")
    page.get_by_role("searchbox").fill("duel")
    plain = browser.new_page(java_script_enabled=False)
    plain.goto(page.url)
    page.emulate_media(media="print")
    printed, expected = (each.locator("main").inner_text().split() for each in (page, plain))
    page.emulate_media(media="screen")
    assert printed == expected and "Strike" in printed and not {"Haggle", "Roll"} & set(printed)
    plain.close()


def test_a_loop_without_end_is_refused_and_told_in_part(visit):
    game = """
        rule spin()
          track turns = 0
          repeat until turns < 0:
            set turns = turns + 1
    """
    card = form(visit(sheet_files(checked(game), Figures({}, {}))["game.html"]), "spin")
    press(card, "Work it out")
    assert "100,000 rounds" in card.locator(".refusal").inner_text()
    card.get_by_text("Steps").tap()
    assert card.locator(".steps > li").last.inner_text() == "The rest is too long to tell."


@pytest.mark.parametrize("path", sorted(RULESETS.glob("*.rules")), ids=lambda path: path.stem)
def test_every_form_of_a_shipped_game_plays_as_it_stands_and_fits_a_phone(visit, path):
    html = (GENERATED / f"{path.stem}.html").read_text("utf-8")
    assert len(html.encode()) < 250_000
    page = visit(html)
    main = page.locator("main")
    unfold(main)
    page.locator(".go .main").evaluate_all("all => all.forEach(one => one.click())")
    unfold(main)
    assert page.locator(".leads").count() == page.locator("[data-form]").count()
    told = " ".join(page.locator(".result").all_inner_texts())
    assert not [word for word in ("undefined", "object", "NaN") if word in told]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@needs_axe
@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_axe_finds_nothing_in_the_midst_of_play(visit, size):
    page = visit(size=size)
    throw(form(page, "haggle"), "x")
    press(form(page, "duel"), "Roll")
    press(form(page, "drive"), "Roll")
    chances(form(page, "drive"))
    press(page, "2d8")
    unfold(page.locator("main"))
    assert faults_of_access(page) == []
    press(page, "Log" if size is PHONE else "Go to")
    unfold(page.get_by_role("dialog"))
    assert faults_of_access(page) == []


@needs_axe
def test_the_index_leads_to_each_screen(visit):
    page = visit(index_html([("zoo", "<Zoo>", ""), ("a b", "", "1.0")]))
    links = page.get_by_role("link")
    assert links.all_inner_texts() == ["a b\nVersion 1.0", "<Zoo>"]
    assert links.first.get_attribute("href") == "a%20b.html"
    assert faults_of_access(page) == []
