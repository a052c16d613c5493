"""The module as Foundry's own tool extracts it, against the types of its API and our engine."""

import json
import re
import subprocess
from html.parser import HTMLParser

import pytest
from exported import (
    AWKWARD,
    HERE,
    MANOR,
    ROLLED,
    SKIRMISH,
    TABLES,
    VAULT,
    assert_is_the_engines_row,
    export_of,
    loaded,
)
from support import ROOT

from rules_dsl.codegen.javascript.module import javascript_module
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.ruleset import Rule
from rules_dsl.project.exporting import write_export
from rules_dsl.publish.exports.foundry import leveldb
from rules_dsl.publish.screen.reach import reached_by

pytestmark = [
    pytest.mark.skipif(
        not (HERE / "node_modules").exists(), reason="needs `npm ci` in tests/exports"
    ),
    pytest.mark.xdist_group("foundry"),
]
# What Foundry makes a roll or a link of, in any one stretch of text.
ENRICHED = re.compile(r"\[\[.*?\]{2,3}(?:\{[^}]+\})?|@\w+\[[^\]]+\](?:\{[^}]+\})?")
# A log has blocks of 32,768 bytes. A first record of the size 32,664 just fills one.
SIZES = [100_000, *range(32_655, 32_666)]
DEEP = "".join(f"random t{n}\n  | T |\n  | {{t{n + 1}}} |\n" for n in range(7))
DEEP += "random t7\n  | T |\n  | end |\n"


def write_edges(folder):
    """Packs in which a record ends at each distance from the edge of a block."""
    packs = []
    for size in SIZES:
        macros = [{"_id": f"{n:016}", "name": "é" * n, "command": "x" * size} for n in (1, 2)]
        entries = {f"!macros!{m['_id']}": json.dumps(m, ensure_ascii=False) for m in macros}
        (folder / str(size)).mkdir(parents=True)
        for name, content in leveldb.database(entries).items():
            (folder / str(size) / name).write_bytes(content)
        packs.append({"name": str(size), "path": str(size)})
    (folder / "module.json").write_text(json.dumps({"packs": packs}))


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    sources = {"awkward": AWKWARD, "skirmish": SKIRMISH, "manor": MANOR, "deep": DEEP}
    sources["tavern"] = HERE.parent / "screen" / "tavern.rules"
    for name, source in sources.items():
        write_export(export_of("foundry", source).files, folder / name)
    write_edges(folder / "edges")
    subprocess.run(["node", HERE / "extract.mjs", *folder.iterdir()], check=True)
    return folder


def extracted(module, pack):
    documents = (json.loads(path.read_bytes()) for path in (module / "extracted" / pack).iterdir())
    return {document["name"]: document for document in documents}


class Read(HTMLParser):
    """HTML as Foundry shows it: its lines, its tags, and the rolls and links that it finds."""

    def __init__(self, html):
        super().__init__()
        self.lines, self.tags, self.enriched = [""], set(), []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "br":
            self.lines.append("")

    def handle_data(self, data):
        self.enriched += ENRICHED.findall(data)
        self.lines[-1] += ENRICHED.sub(ROLLED, data)


def cells_of(result):
    if result["type"] == "document":
        return [ROLLED]
    lines = Read(result["description"]).lines
    cells = [line.partition(": ")[2] for line in lines] if lines[1:] else lines
    # A count, a column's name and dice that stay text are no words of the author's.
    return [
        re.sub(rf"(?:[{ROLLED}\d] × )?{ROLLED}(?: \(\w+\))?|reroll\(.*", ROLLED, c) for c in cells
    ]


def descriptions(table):
    return [result["description"] for result in table["results"]]


def cards(module, kind):
    """What stands below each heading in this entry of the journal."""
    (entry,) = (e for name, e in extracted(module, "journal").items() if name.endswith(kind))
    html = "".join(page["text"]["content"] for page in entry["pages"])
    parts = (card.partition("</h2>") for card in html.split("<h2>")[1:])
    return {Read(title).lines[0]: Read(body) for title, _, body in parts}


def test_a_record_may_end_anywhere_in_a_block(modules):
    for size in SIZES:
        macros = extracted(modules / "edges", str(size))
        assert [len(macros[name]["command"]) for name in ("é", "éé")] == [size, size]


def test_each_total_gives_the_engines_row(modules):
    tables = extracted(modules / "awkward", "tables")
    assert set(tables) == set(TABLES)
    del tables["Steady"]  # its dice are replaced
    for title, table in tables.items():
        totals = TABLES[title][2]
        ends = [end for result in table["results"] for end in result["range"]]
        assert (min(ends), max(ends)) == (totals[0], totals[-1])
        for total in totals:
            (result,) = (r for r in table["results"] if r["range"][0] <= total <= r["range"][1])
            assert_is_the_engines_row(cells_of(result), title, total)


def test_formulas_and_dice_that_foundry_lacks(modules):
    tables = extracted(modules / "awkward", "tables")
    formulas = {
        "Tens": "1d6*10 + 1d6",
        "Reaction (charm -2)": "2d6 - 2",
        "Fate": "4df",
        "Drift": "1d6 - 1d8",
        "Surge": "1d6x",
        "Best": "{1d6x,1d6x}kh1",
        "Steady": "1d3",
    }
    assert {title: tables[title]["formula"] for title in formulas} == formulas
    # A 2 stands, and a 1 or a 3 is thrown again: 1/6 + 2/6 × 1/2 of the rolls are 1 to 3.
    assert [result["range"] for result in tables["Steady"]["results"]] == [[1, 1], [2, 3]]
    steady = cards(modules / "awkward", "cheat sheet")["Steady"]
    assert "cannot roll reroll(1d6, [1, 3]), so this rolls 1d3" in steady.lines[0]
    rolls = [Read(html).enriched for html in descriptions(tables["Best"])]
    assert rolls == [["[[/r 2d6r<3]]"], ["[[/r 3d10x>8]]"], []]


def test_opening_a_table_or_the_journal_rolls_nothing(modules):
    """Foundry rolls `[[…]]` each time that it shows it, unless a command stands first."""
    tables = extracted(modules / "awkward", "tables").values()
    entries = extracted(modules / "awkward", "journal").values()
    texts = [html for table in tables for html in descriptions(table)]
    texts += [page["text"]["content"] for entry in entries for page in entry["pages"]]
    rolls = [found for html in texts for found in Read(html).enriched if found.startswith("[[")]
    assert rolls and all(roll.startswith("[[/r ") for roll in rolls)


def test_every_link_leads_to_its_table(modules):
    tables = extracted(modules / "awkward", "tables")
    titles = {f"Compendium.awkward.tables.RollTable.{t['_id']}": t["name"] for t in tables.values()}

    def named(html):
        return [titles.get(found[6:-1], found) for found in Read(html).enriched]

    assert list(map(named, descriptions(tables["What the tide brings"]))) == [
        ["What the tide brings", "What the tide brings"],
        ["[[/r 2d4]]", "[[/r 1d2]]", "Driftage"],
        ["What the tide brings"],
    ]
    assert named(descriptions(tables["Reaction (charm 2)"])[1]) == ["Reaction (charm -2)"]
    assert titles[tables["Driftage"]["results"][3]["documentUuid"]] == "Coin"
    (journal,) = extracted(modules / "awkward", "journal").values()
    linked = {name for page in journal["pages"] for name in named(page["text"]["content"])}
    assert linked == set(TABLES)


def test_a_draw_is_nested_only_as_deep_as_foundry_follows(modules):
    tables = extracted(modules / "deep", "tables")
    kinds = [tables[f"T{n}"]["results"][0]["type"] for n in range(8)]
    assert kinds == ["text", "text", *["document"] * 5, "text"]
    chain = extracted(modules / "awkward", "tables")["Chain"]
    assert [result["type"] for result in chain["results"]] == ["text", "text"]


def test_authors_text_stays_text_in_tables_and_the_journal(modules):
    hostile = extracted(modules / "awkward", "tables")["Hostile ]] | # <i>"]
    read = list(map(Read, descriptions(hostile)))
    assert set().union(*(each.tags for each in read)) == {"p", "span"}
    *rolls, link = (found for each in read for found in each.enriched)
    assert rolls == ["[[/r 1d6]]"] * 2 and link.startswith("@UUID[Compendium.awkward.")
    (journal,) = extracted(modules / "awkward", "journal").values()
    pages = [Read(page["text"]["content"]) for page in journal["pages"]]
    assert not {"script", "b", "i", "u", "img", "a"} & set().union(*(p.tags for p in pages))
    assert "<script>alert(1)</script> &amp; <b>" in pages[-1].lines[0]


def test_the_journal_has_a_page_for_each_section(modules):
    (journal,) = extracted(modules / "skirmish", "journal").values()
    pages = {page["name"]: page["text"]["content"] for page in journal["pages"]}
    assert list(pages)[-2:] == ["Fighting", "On the road"]
    assert "<h2>Fighters</h2>" in pages["Fighting"] and "<svg" not in pages["Fighting"]


def test_a_draw_posts_no_notes(modules):
    """Foundry puts a table's description into the message of each draw."""
    for module in ("awkward", "manor"):
        assert {t["description"] for t in extracted(modules / module, "tables").values()} == {""}


def test_the_journal_has_the_notes_of_every_table(modules):
    sheet, hidden = (cards(modules / "manor", kind) for kind in ("cheat sheet", "hidden tables"))
    assert "Only the second is true." in sheet["Rumours"].lines[0]
    assert list(hidden) == ["Culprit", "Alibi", "Traps"] and not hidden.keys() & sheet.keys()
    assert "Never before [[1d4]] <b>clues</b>." in hidden["Culprit"].lines[0]
    assert "It has no roll table." in hidden["Alibi"].lines[0]
    assert "Foundry cannot roll reroll(1d6, [1, 3])" in hidden["Traps"].lines[0]
    culprit = extracted(modules / "manor", "tables")["Culprit"]["_id"]
    assert hidden["Culprit"].enriched == [f"@UUID[Compendium.manor.tables.RollTable.{culprit}]"]


def test_players_may_open_only_the_macros_of_rules(modules):
    manifest = json.loads((modules / "manor/module.json").read_bytes())
    gms = {"PLAYER": "NONE", "ASSISTANT": "OWNER"}
    assert {pack["name"]: pack["ownership"] for pack in manifest["packs"]} == {
        "tables": gms,
        "journal": gms,
        "macros": {"PLAYER": "OBSERVER", "ASSISTANT": "OWNER"},
        "table-macros": gms,
    }
    assert set(extracted(modules / "manor", "macros")) == {"Question a guest", "Search a room"}


@pytest.mark.parametrize(
    "secret",
    [
        *("forged the will", "Jealousy", "Grey Nun", "Poltergeist", "swordfish", "a hatpin"),
        *("the well is dry", "the governess", "a coal chute", "Culprit", "Lie on a 12"),
    ],
)
def test_nothing_that_reaches_a_player_holds_what_their_rules_do_not_need(modules, secret):
    """A macro on the GM's hotbar is a document of the world, which every browser gets."""
    manor = modules / "manor"
    manifest = json.loads((manor / "module.json").read_bytes())
    files = ["module.json", *manifest["esmodules"], *manifest["styles"]]
    macros = [extracted(manor, "macros"), extracted(manor, "table-macros")["Rumours"]]
    public = "".join((manor / name).read_text("utf-8") for name in files) + json.dumps(macros)
    assert secret in MANOR.read_text("utf-8") and secret.lower() not in public.lower()


def test_the_command_names_the_tables_that_players_get_all_the_same():
    (note,) = (note for note in export_of("foundry", MANOR).notes if "player" in note)
    assert re.findall("“(.*?)”", note) == ["Guests", "Finds"]
    assert not any("player" in note for note in export_of("foundry", SKIRMISH).notes)


def test_an_engine_for_any_one_rule_has_all_that_it_names(tmp_path):
    folders = ["rulesets", "tests/samples", "tests/javascript/inputs", "tests/exports"]
    paths = [path for folder in folders for path in (ROOT / folder).glob("*.rules")]
    for number, ruleset in enumerate(map(loaded, paths)):
        for place, rule in enumerate(ruleset.all(Rule)):
            engine = javascript_module(lower(reached_by([rule], ruleset), traces=True))
            (tmp_path / f"{number}_{place}.mjs").write_text(engine, "utf-8")
    (tmp_path / "wrong.mjs").write_text("export const found = _Missing;")
    lint = ["lint", "--only=correctness/noUndeclaredVariables", "--reporter=github"]
    command = [ROOT / "node_modules/.bin/biome", *lint]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.findall(r"(\w+\.mjs),", checked.stdout) == ["wrong.mjs"], checked.stdout


def typed(value):
    """JSON as TypeScript. `_key` is the tool's own, and Foundry's constants are branded numbers."""
    text = json.dumps(value, indent=1)
    text = re.sub(r',\n *"_key": ".*"', "", text)
    return text.replace('"format": 1', '"format": CONST.JOURNAL_ENTRY_PAGE_FORMATS.HTML')


def test_the_documents_and_the_macros_calls_fit_foundrys_types(modules, tmp_path):
    lines = []
    for module in (modules / "awkward", modules / "skirmish", modules / "manor"):
        manifest = json.loads((module / "module.json").read_bytes())
        lines.append(f"({typed(manifest)}) satisfies foundry.packages.Module.CreateData;")
        for pack in manifest["packs"]:
            for document in extracted(module, pack["name"]).values():
                lines.append(f"({typed(document)}) satisfies {pack['type']}.CreateData;")
                for inner in document.get("results", [])[:2]:
                    lines.append(f"({typed(inner)}) satisfies TableResult.CreateData;")
                for inner in document.get("pages", []):
                    lines.append(f"({typed(inner)}) satisfies JournalEntryPage.CreateData;")
    # If the types had failed to load, these would pass too.
    for wrong in (
        '({ name: "", results: [{ range: "1-2" }] }) satisfies RollTable.CreateData;',
        '({ range: [1, 2], text: "as in Foundry 12" }) satisfies TableResult.CreateData;',
        '({ name: "", type: "program" }) satisfies Macro.CreateData;',
        '({ id: "", title: "", comment: "" }) satisfies foundry.packages.Module.CreateData;',
        'ChatMessage.applyRollMode({}, "loud");',
        "CONFIG.Dice.randomNumber();",
    ):
        lines += ["// @ts-expect-error", wrong]
    (tmp_path / "documents.ts").write_text("\n".join(lines))
    (tmp_path / "node_modules").symlink_to(HERE / "node_modules")
    macro = ROOT / "rules_dsl/publish/exports/foundry/macro"
    settings = {"extends": str(HERE / "tsconfig.json"), "include": [str(macro), "documents.ts"]}
    (tmp_path / "tsconfig.json").write_text(json.dumps(settings))
    command = [ROOT / "node_modules/.bin/tsc", "--project", tmp_path]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


class World:
    """The stand-in, with the modules switched on. The GM is logged in."""

    def __init__(self, page, modules):
        self.page, self.macros = page, {}
        page.set_default_timeout(20_000)
        page.add_script_tag(path=HERE / "stand_in.js")
        for module in (
            modules / name for name in ("awkward", "skirmish", "manor", "deep", "tavern")
        ):
            manifest = json.loads((module / "module.json").read_bytes())
            page.add_script_tag(path=module / manifest["esmodules"][0], type="module")
            page.add_style_tag(path=module / manifest["styles"][0])
            page.wait_for_function("id => globalThis.rulesDsl?.[id]", arg=manifest["id"])
            for pack in (pack for pack in manifest["packs"] if pack["type"] == "Macro"):
                macros = extracted(module, pack["name"])
                more = {"module": manifest["id"], "documents": list(macros.values())}
                page.evaluate("addPack", pack | more)
                self.macros |= macros

    def log_in(self, user, mode="public"):
        self.page.evaluate("mode => { game.mode = mode }", mode)
        self.page.evaluate("id => { game.user = game.users.find((u) => u.id === id) }", user)

    def run(self, title, *faces):
        """Each face is a number and the sides of its die."""
        shares = [(face - 0.5) / sides for face, sides in faces]
        self.page.evaluate("shares => { seen.shares = shares }", shares)
        self.page.evaluate("command => runMacro(command)", self.macros[title]["command"])

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def messages(self):
        return self.page.evaluate("running.then(() => seen.messages)")


@pytest.fixture
def world(browser, modules):
    with browser.new_page() as page:
        yield World(page, modules)


def test_a_macro_asks_rolls_with_foundrys_numbers_and_posts(world):
    # The guard hits for 6 + 1 and fells a brute who has only 7 hit points.
    world.run("Fight to the finish", (15, 20), (6, 6))
    foe = world.page.get_by_role("group", name="Foe")
    foe.locator("summary").click()
    foe.get_by_label("HP", exact=True).fill("7")
    world.click("Roll")
    (message,) = world.messages()
    assert message["speaker"] == {"alias": "GM"}
    card = world.page.locator("article")
    assert card.locator(".leads").inner_text().split() == ["Won", "yes"]
    assert "damage 7" in card.locator("details").text_content()
    assert "Brute (HP 7)" in card.locator(".given").inner_text()
    world.run("Fight to the finish")
    assert "HP 7" in foe.locator("summary").inner_text()
    world.click("Close")
    assert len(world.messages()) == 1


def test_a_macro_takes_the_usual_options(world):
    world.run("Wager", (4, 6))
    assert len(world.messages()) == 1
    assert world.page.locator(".leads").inner_text().split() == ["Gain", "10"]
    assert "For stake, the choice is 10, as usual." in world.page.locator("article").text_content()
    world.run("Walk home")
    world.click("Work it out")
    assert len(world.messages()) == 2


def test_a_tables_macro_rolls_every_brace_without_asking(world):
    world.run("Encounters", (1, 6), (3, 6), (2, 4), (3, 4), (1, 3), (1, 2))
    assert len(world.messages()) == 1
    assert world.page.locator(".leads dd").inner_text() == "5 goblins with a bent spoon"


def test_a_refusal_returns_to_the_dialog_and_text_stays_text(world):
    title, page = "Hail <b>@UUID[Actor.x]</b>", world.page
    world.run(title)
    page.get_by_label("Crew", exact=True).fill("13")
    world.click("Roll")
    refusal = "Not allowed. No more than twelve [[1d4]] <i>hands</i>."
    assert page.locator(".refusal").inner_text() == refusal
    world.click("Lower Crew")
    world.click("Roll")
    (message,) = world.messages()
    read = Read(message["content"])
    assert not read.enriched and not read.tags & {"b", "img"}
    assert title in read.lines[0] and "Ahoy, [[1d6]] <img src=x>!" in read.lines[0]


def test_a_macro_that_has_outlived_its_rule_or_its_module_says_so(world):
    world.macros["Old"] = {"command": world.macros["Coin"]["command"].replace("coin", "gone")}
    world.run("Old")
    assert world.messages() == []
    world.page.evaluate("delete rulesDsl.awkward")
    world.run("Coin")
    assert world.messages() == []
    no_rule, no_module = world.page.evaluate("seen.warnings")
    assert "no longer has" in no_rule and "Manage Modules" in no_module


def test_a_player_plays_the_rules_and_fetches_nothing_of_the_gms(world):
    world.log_in("ann")
    world.run("Question a guest", (4, 6), (4, 6))
    world.click("Roll")
    world.messages()
    world.run("Search a room", (2, 2))
    world.messages()
    world.run("Rumours")
    assert len(world.messages()) == 2
    # 8 does not beat 6 and the Colonel's temper of 2.
    assert world.page.locator(".leads dd").all_inner_texts() == ["no", "You see a wet boot."]
    (warning,) = world.page.evaluate("seen.warnings")
    assert "the GM's" in warning and world.page.evaluate("seen.fetched") == []


def test_a_players_message_gives_the_answers_of_hidden_tables_and_no_more(world):
    script = export_of("foundry", VAULT).files["scripts/macros.mjs"].decode()
    assert [text for text in ("16 or less", "17+", "hoard") if text in script] == []
    world.page.add_script_tag(content=script, type="module")
    world.page.wait_for_function("globalThis.rulesDsl.vault")
    world.macros["Crack"] = {"command": 'await globalThis.rulesDsl.vault.play("crack");'}
    world.log_in("ann")
    world.run("Crack", (1, 2), (2, 2), (1, 2), (1, 2), (2, 2))
    world.click("Roll")
    (message,) = world.messages()
    card = message["content"]
    assert "2 rubies" in card and "Look up skill 3 in “Lock”: no." in card
    assert "92 florins" in card
    secrets = ["16 or less", "853", "vipers", "hoard", "90", "Stirring", "greed", "731", "nerve"]
    secrets += ["appraisal", "577"]
    assert all(secret in VAULT.read_text("utf-8") for secret in secrets)
    assert [secret for secret in secrets if secret in card] == []


def test_the_gm_may_open_the_tables_macros_to_players(world):
    world.page.evaluate("game.packs.get('manor.table-macros').ownership.PLAYER = 'OBSERVER'")
    world.log_in("ann")
    for faces in ([(2, 2), (2, 2)], [(1, 2)]):
        world.run("Rumours", *faces)
        world.messages()
    rumours = ["the governess walks by dark", "the well is dry"]
    assert world.page.locator(".leads dd").all_inner_texts() == rumours
    assert world.page.evaluate("seen.fetched") == ["table-macros"]


def test_a_macro_that_a_world_has_kept_rolls_its_table(world):
    """A hotbar keeps the text that it was given, so this call must last."""
    world.macros["Kept"] = {"command": 'await globalThis.rulesDsl.manor.play("rumour");'}
    world.run("Kept", (1, 2))
    assert len(world.messages()) == 1
    assert world.page.locator(".leads dd").inner_text() == "the well is dry"


def test_a_module_with_no_rule_for_players_rolls_its_tables(world):
    world.run("T0")
    assert len(world.messages()) == 1
    assert world.page.locator(".leads dd").inner_text() == "end"


def test_the_tables_script_says_that_it_is_no_macro_to_run(world):
    world.run("(What the table macros run on)")
    assert world.messages() == []
    assert "Run the one for a table" in world.page.evaluate("seen.warnings[0]")


@pytest.mark.parametrize("version", [13, 14])
@pytest.mark.parametrize(
    ("mode", "shown"),
    [
        ("public", {"ann": "card", "bo": "card", "gm": "card"}),
        ("gm", {"ann": "card", "bo": "nothing", "gm": "card"}),
        ("self", {"ann": "card", "bo": "nothing", "gm": "nothing"}),
        ("blind", {"ann": "???", "bo": "???", "gm": "card"}),
    ],
)
def test_a_result_is_shown_to_those_whom_the_roll_mode_names(world, version, mode, shown):
    if version == 14:
        world.page.evaluate("becomeFoundry14()")
    world.log_in("ann", mode)
    world.run("Search a room", (2, 2))
    (message,) = world.messages()
    assert {u: world.page.evaluate("u => shownTo(seen.messages[0], u)", u) for u in shown} == shown
    assert "wet boot" in message.pop("content") and "boot" not in json.dumps(message)
    assert ("wet boot" in world.page.locator("body").inner_text()) == (mode != "blind")
    assert world.page.evaluate("seen.warnings") == []


def test_a_refusal_that_follows_blind_dice_goes_to_the_gm_alone(world):
    page = world.page
    world.log_in("ann", "blind")
    world.run("Question a guest", (1, 6), (1, 6))
    page.get_by_role("combobox").select_option("Vicar")
    world.click("Roll")
    assert page.locator(".refusal").inner_text() == "Not allowed. He has gone home."
    page.get_by_role("combobox").select_option("Colonel")
    world.click("Roll")
    page.wait_for_function("seen.messages.length")
    (message,) = world.messages()
    assert "A 2 ends the talk." in message["content"]
    assert page.locator("body").inner_text() == ""


def test_a_refusal_that_follows_open_dice_returns_to_the_dialog(world):
    world.log_in("ann", "gm")
    world.run("Question a guest", (1, 6), (1, 6))
    world.click("Roll")
    assert world.page.locator(".refusal").inner_text() == "Not allowed. A 2 ends the talk."
    world.click("Close")
    assert world.messages() == []
