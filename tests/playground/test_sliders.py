"""The Balance tab. The chances are those of 2d6, by hand."""

from playwright.sync_api import expect

GAME = """ruleset "Climb"

value rope = 1

ladder wall
  | Wall  | Target |
  | Rough | 7      |
  | Icy   | 9      |

rule climb(wall = Icy) "Climb"
  roll total = 2d6 + rope
  give success = total >= wall.target

chart "Each wall"
  rows wall in wall
  run climb(wall)
  show chance(success)
"""
ANSWER = ".pinned [role=status]"


def pinned(new_tab):
    tab = new_tab(compiles=True)
    tab.start(GAME)
    tab.click("Odds", "tab")
    tab.click("Pin")
    tab.sees(ANSWER, "41.67%")
    return tab


def slide(tab, figure, key):
    tab.page.get_by_role("slider", name=figure).press(key)


def press(tab, name):
    tab.page.locator(".pinned").get_by_role("button", name=name, exact=True).click()


def test_a_slider_moves_the_answer_and_the_chart_and_no_file(new_tab):
    tab = pinned(new_tab)
    assert tab.page.locator(".levers > ul code").all_inner_texts() == ["rope", "Icy.target"]
    tab.sees(".levers > ul li:first-child", "27.78%")
    slide(tab, "Icy.target", "ArrowLeft")
    tab.sees(ANSWER, "58.33% was 41.67%")
    expect(tab.page.locator("#balance td.changed")).to_have_text(["58%"])
    expect(tab.editor).to_contain_text("| Icy   | 9      |")
    press(tab, "Reset")
    expect(tab.page.locator(ANSWER)).to_have_text("41.67%")
    expect(tab.page.locator("#balance td.changed")).to_have_count(0)


def test_keep_is_one_step_of_undo(new_tab):
    tab = pinned(new_tab)
    tab.page.locator("#balance").get_by_role("textbox").press_sequentially(" ")
    tab.page.wait_for_selector("#balance[aria-busy=false] .levers:not([inert]) li")
    slide(tab, "Icy.target", "ArrowRight")
    slide(tab, "rope", "End")
    tab.sees(ANSWER, "91.67%")
    press(tab, "Keep")
    expect(tab.editor).to_contain_text("| Icy   | 10     |")
    expect(tab.editor).to_contain_text("value rope = 6")
    expect(tab.page.locator(ANSWER)).to_have_text("91.67%")
    tab.page.keyboard.press("Control+z")
    assert list(tab.texts().values()) == [{"game.rules": GAME}]


def test_on_a_phone_the_notice_undoes_it(new_tab):
    tab = pinned(new_tab)
    tab.page.set_viewport_size({"width": 390, "height": 800})
    expect(tab.page.get_by_role("slider", name="rope")).to_be_in_viewport()
    slide(tab, "rope", "ArrowRight")
    tab.sees(ANSWER, "58.33%")
    press(tab, "Keep")
    expect(tab.page.locator(ANSWER)).to_have_text("58.33%")
    tab.page.locator("#notice").get_by_role("button", name="Undo").click()
    expect(tab.page.locator(ANSWER)).to_have_text("41.67%")
    assert list(tab.texts().values()) == [{"game.rules": GAME}]


def test_house_rules_keep_their_base_as_it_is(new_tab):
    tab = pinned(new_tab)
    slide(tab, "rope", "ArrowRight")
    tab.sees(ANSWER, "58.33%")
    press(tab, "Keep as house rules…")
    tab.answer("ours")
    tab.has_open("ours.rules")
    expect(tab.page.locator(ANSWER)).to_have_text("58.33%")
    tab.page.wait_for_selector("#balance[aria-busy=false] .levers:not([inert]) li")
    slide(tab, "rope", "ArrowRight")
    slide(tab, "Icy.target", "ArrowLeft")
    tab.sees(ANSWER, "83.33%")
    press(tab, "Keep")
    expect(tab.editor).to_contain_text("amend wall")
    (files,) = tab.texts().values()
    assert files == {
        "game.rules": GAME,
        "ours.rules": 'ruleset "House rules"\n  extends "game.rules"\n\nreplace value rope = 3\n\n'
        "amend wall\n  | Wall | Target |\n  | Icy  | 8      |\n",
    }
