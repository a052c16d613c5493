"""The editor's features. This is the page's only use of the code that serves `rules lsp`."""

from collections.abc import Mapping
from pathlib import Path

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.basics.text_files import require_size
from rules_dsl.compiler import Analysis
from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.document import Document
from rules_dsl.lsp.fixes import quick_fixes
from rules_dsl.lsp.highlight import RulesLexer
from rules_dsl.lsp.hover import hover, summary, type_of
from rules_dsl.lsp.lookup import definition
from rules_dsl.lsp.outline import outline
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.playground import shapes
from rules_dsl.playground.shapes import Declined, Json
from rules_dsl.project.files import SPLIT_IT_UP, SUFFIX, resolved
from rules_dsl.project.migration import migrate
from rules_dsl.project.reader import Reader
from rules_dsl.syntax.formatter import format_source

MOST_PROBLEMS = 100


class Desk:
    """The files of one game, of which one is open. They lie in a folder that nothing else uses."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._workspace = resolved(folder), Workspace()
        self._open = self._folder

    def lay_out(self, files: Mapping[str, str], open_name: str) -> None:
        """Takes a request's files. Each also exists on disk, empty, for hints and completions."""
        for name, text in files.items():
            require_size(name, text, f"It is `{name}`. {SPLIT_IT_UP}")
            if Path(name).name != name or not name.endswith(SUFFIX):
                raise Declined(f"`{name}` cannot name a rule file. Try one like `my_game.rules`.")
        texts = {self._folder / name: text for name, text in files.items()}
        for path in self._workspace.texts.keys() - texts.keys():
            path.unlink()
        for path in texts.keys() - self._workspace.texts.keys():
            path.touch()
        self._workspace.texts, self._open = texts, self._folder / open_name

    def names(self) -> list[str]:
        """The names of the files, the open one first."""
        return [path.name for path in dict.fromkeys([self._open, *self._workspace.texts])]

    def analysis(self) -> Analysis:
        """The analysis of the open file, or of the ruleset that includes it."""
        return self._workspace.check(self._open).analysis

    def analyses(self) -> dict[Path, Analysis]:
        """The analysis of each ruleset of the game."""
        return Reader(self._workspace.texts).check_all(self._workspace.texts)

    def ruleset(self) -> Ruleset:
        if (ruleset := self.analysis().ruleset) is None:
            raise Declined("The rules have a mistake. Mend it first.")
        return ruleset

    def check(self) -> Json:
        found = self.analysis().diagnostics
        entries = outline(self._workspace.document(self._open))
        return {
            "problems": list(map(shapes.problem, found[:MOST_PROBLEMS])),
            "unlisted": len(found[MOST_PROBLEMS:]),
            "canMigrate": any(problem.migration for problem in found),
            "outline": [
                shapes.place(entry.span) | {"name": entry.name, "kind": entry.kind}
                for top in entries
                for entry in (top, *top.children)
            ],
        }

    def fixes(self, number: int) -> list[Json]:
        """The quick fixes for the problem at this index in the list of `check`."""
        found = quick_fixes(self._workspace, self._open, self.analysis().diagnostics[number])
        return [shapes.place(fix.span) | {"title": fix.title, "text": fix.text} for fix in found]

    def migrated(self) -> Json:
        """What `rules fix` makes of the whole game."""
        texts, changes, *_ = migrate(list(self._workspace.texts), self._workspace.texts)
        return {
            "files": {path.name: text for path, text in texts.items()},
            "changes": [
                {
                    "file": Path(change.file).name,
                    "line": change.line,
                    "before": change.before,
                    "after": change.after,
                    "otherReading": change.other_reading,
                }
                for change in changes
            ],
        }

    def complete(self, at: int) -> Json:
        place = self._place(at)
        found = complete(place)
        offers = [
            {
                "text": text,
                "detail": type_of(symbol) or symbol.role,
                "html": shapes.as_html(summary(place.index, symbol)),
            }
            for text, symbol in found.offers
        ]
        return shapes.place(found.typed) | {"offers": offers, "cutShort": found.cut_short}

    def hover(self, at: int) -> Json | None:
        found = hover(self._place(at))
        return shapes.place(found[0]) | {"html": shapes.as_html(found[1])} if found else None

    def definition(self, at: int) -> Json | None:
        span = definition(self._place(at))
        return shapes.place(span) if span else None

    def formatted(self) -> str:
        try:
            return format_source(self._workspace.document(self._open).source)
        except RulesError as error:
            raise Declined(f"Mend the mistake on line {error.diagnostics[0].line} first.") from None

    def declaration_at(self, span: Span) -> Span:
        block = self._workspace.document(resolved(span.source.path)).block_at(span.start)
        return block.extent if block else span

    def _place(self, at: int) -> Place:
        document = self._workspace.document(self._open)
        offset = shapes.offset_at(document.source.text, at)
        return Place(self._workspace.index(self._open), document, offset)


def colours(text: str) -> list[tuple[int, int, str]]:
    """Each highlighted span, with its Pygments token as CSS classes: `name function`."""
    found, start = [], 0
    for _, token, piece in RulesLexer().get_tokens_unprocessed(text):
        end = start + shapes.units(piece)
        if str(token) not in ("Token.Text", "Token.Name"):
            found.append((start, end, " ".join(token).lower()))
        start = end
    return found


def is_rule_text(text: str) -> bool:
    """Whether the text has a named declaration with indented lines, which prose never has."""
    blocks = Document(Source("", text)).blocks
    return any(block.name and line.indent for block in blocks for line in block.body)
