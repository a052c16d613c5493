"""The cheat sheet and the reference.

`cheat_sheet` and `reference` decide what a document says. `markdown`, `html` and `pdf` decide only
how it looks.
"""

from collections.abc import Collection
from urllib.parse import quote

from rules_dsl.model.figures import Figures
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.publish.hosting import SCREENS, app_files
from rules_dsl.publish.screen.forms import form_places
from rules_dsl.publish.screen.script import screen_script
from rules_dsl.publish.sheet.cheat_sheet import cheat_sheet
from rules_dsl.publish.sheet.html import index_html, render_html
from rules_dsl.publish.sheet.markdown import index_markdown, render_markdown
from rules_dsl.publish.sheet.notes import phrases_of
from rules_dsl.publish.sheet.reference import reference


def sheet_files(ruleset: Ruleset, figures: Figures) -> dict[str, str]:
    """The sheets that a build writes, by file name."""
    screen = cheat_sheet(ruleset, figures, form_places(ruleset))
    script = screen_script(ruleset, figures.of_code, phrases_of)
    return {
        f"{ruleset.name}.md": render_markdown(cheat_sheet(ruleset, figures)),
        f"{ruleset.name}.reference.md": render_markdown(reference(ruleset, figures)),
        f"{ruleset.name}.html": render_html(screen, script),
    }


def index_files(entries: Collection[tuple[str, str, str]]) -> dict[str, str]:
    """The lists of an output folder by file name, from each ruleset's name, title and version."""
    return {"README.md": index_markdown(entries), "index.html": index_html(entries)}


def hosting_files(
    entries: Collection[tuple[str, str, str]], has_index: bool = True
) -> dict[str, str | bytes]:
    """What lets a phone install the folder. Without `has_index`, `index.html` is the user's own."""
    names = sorted(name for name, _, _ in entries)
    pages = [f"{quote(name)}.html" for name in dict.fromkeys(["index"] * has_index + names)]
    titles = [title or name for name, title, _ in entries]
    return app_files(SCREENS, titles[0] if len(titles) == 1 else "Rulesets", pages)
