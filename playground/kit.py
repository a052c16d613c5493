"""Prints, as JSON, what `build.ts` puts into the page: games, the manual, and the Python to run."""

import json
import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rules_dsl.playground.editing import colours
from rules_dsl.playground.requests import Server
from rules_dsl.playground.shapes import Json, in_base64
from rules_dsl.publish.hosting import PLAYGROUND, app_files, first_script
from rules_dsl.syntax import vocabulary

ROOT = Path(__file__).parent.parent
# The manual has these pages first, and then the others, except the one about the code.
FIRST_PAGES = (
    "playground",
    "language",
    "examples",
    "rounds",
    "records",
    "random-tables",
    "house-rules",
    "balancing",
    "cookbook",
    "sheets",
    "odds",
    "diagnostics",
)
LEFT_OUT = ("architecture",)
# Of each library, the files that the compiler can reach.
LIBRARIES = {
    "jinja2": ["*.py"],
    "justhtml": ["**/*.py"],
    "lark": ["*.py", "parsers/*.py", "grammars/*"],
    "markdown_it": ["**/*.py"],
    "markupsafe": ["*.py"],
    "mdurl": ["*.py"],
    "pygments": ["*.py", "filters/*.py"],
    "wcwidth": ["**/*.py"],
}
# The compiler reads these only as `make bundle` has joined them.
_BUNDLED = (".js", ".ts")
_TITLE = re.compile(r'^ruleset "(.+)"', re.MULTILINE)
_BASE = re.compile(r'^\s+extends "(.+?)(?:\.rules)?"', re.MULTILINE)


def python_files() -> dict[str, str]:
    """Where each file lies here, by its path in the page."""
    found = {}
    for name, patterns in {**LIBRARIES, "rules_dsl": ["**/*"]}.items():
        spec = find_spec(name)
        assert spec and spec.origin, f"{name} is not installed"
        folder = Path(spec.origin).parent
        for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
            if path.is_file() and path.suffix not in _BUNDLED and "__pycache__" not in path.parts:
                found[path.relative_to(folder.parent).as_posix()] = str(path)
    return found | {f"rulesets/{path.name}": str(path) for path in _shipped()}


def _shipped() -> list[Path]:
    return sorted((ROOT / "rulesets").glob("*.rules"))


def _game(name: str, texts: dict[str, str]) -> Json:
    """One of these files, with those that it extends."""
    files = {name: texts[name]}
    for base in _BASE.findall(texts[name]):
        files |= _game(f"{base}.rules", texts)["files"] if f"{base}.rules" in texts else {}
    return {"title": _TITLE.findall(texts[name])[0], "files": files, "open": name}


def shipped_games() -> list[Json]:
    texts = {path.name: path.read_text("utf-8") for path in _shipped()}
    return [_game(name, texts) for name in texts]


def recipes() -> list[Json]:
    """Each section of the cookbook that has rules, as a game."""
    texts: dict[str, str] = {}
    games = []
    for section in (ROOT / "docs" / "cookbook.md").read_text("utf-8").split("\n## ")[1:]:
        title = section.partition("\n")[0]
        name = re.sub(r"\W+", "_", title.lower()) + ".rules"
        fences = re.findall(r"^```rules(?: (file|append)=(\S+))?\n(.*?)^```", section, re.M | re.S)
        for action, path, text in fences:
            name = Path(path).name or name
            before = "" if action == "file" else texts.get(name, f'ruleset "{title}"\n')
            texts[name] = text if _TITLE.search(text) else f"{before}\n{text}"
        if fences:
            games.append(_game(name, texts) | {"title": title})
    return games


def manual() -> list[Json]:
    markdown = MarkdownIt("js-default")
    pages = []
    others = sorted(path.stem for path in (ROOT / "docs").glob("*.md") if path.stem not in LEFT_OUT)
    names = list(dict.fromkeys([*FIRST_PAGES, *others]))
    for name in names:
        text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
        text = re.sub(r"^!\[.*\n", "", text, flags=re.MULTILINE)
        title = text.partition("\n")[0].removeprefix("# ")
        tokens = markdown.parse(text)
        _unlink(tokens, {f"{each}.md" for each in names})
        fences = [token for token in tokens if token.type == "fence"]
        snippets = [
            colours(fence.content) for fence in fences if fence.info.split()[:1] == ["rules"]
        ]
        html = markdown.renderer.render(tokens, markdown.options, {})
        pages.append({"file": f"{name}.md", "title": title, "html": html, "snippets": snippets})
    return pages


def _unlink(tokens: list[Token], pages: set[str]) -> None:
    """A link to one of the project's files, which the page does not hold, becomes its words."""
    leads_nowhere = False
    for token in (child for parent in tokens for child in parent.children or ()):
        if token.type == "link_open":
            address = urlsplit(str(token.attrs["href"]))
            leads_nowhere = not address.scheme and address.path not in ("", *pages)
        token.hidden = leads_nowhere and token.type in ("link_open", "link_close")


def start() -> Json:
    """The starting game, with the answers that the page shows before Python has booted."""
    text = Path(__file__).with_name("starter.rules").read_text("utf-8")
    game = _game("my_game.rules", {"my_game.rules": text})
    with TemporaryDirectory() as folder:
        server = Server(folder)
        return {"game": game} | {
            kind: json.loads(server.answer(json.dumps(game | {"kind": kind})))["answer"]
            for kind in ("check", "colours", "build")
        }


def openers() -> list[str]:
    """The ways to start a declaration that has indented lines."""
    kinds = {*vocabulary.LINE_STARTS, *vocabulary.SET_KINDS, *vocabulary.CALLABLE_KINDS}
    kinds |= {"amend", "handout"}
    prefixes = ["", *(f"{prefix} " for prefix in vocabulary.PREFIXES)]
    return [
        f"{prefix}{kind} " for prefix in prefixes for kind in sorted(kinds - {"ruleset", "formula"})
    ]


if __name__ == "__main__":
    content = {
        "start": start(),
        "games": shipped_games(),
        "recipes": recipes(),
        "manual": manual(),
        "openers": openers(),
    }
    beside = in_base64(app_files(PLAYGROUND, "Rules playground"))
    hosting = {"script": first_script(PLAYGROUND), "files": beside}
    print(json.dumps({"content": content, "python": python_files(), "hosting": hosting}))
