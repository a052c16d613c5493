"""On the shipped rulesets, the editor's reading of each name agrees with the checker's."""

import pytest
from support import RULESETS, SAMPLES

from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.hover import hover
from rules_dsl.lsp.lookup import definition, symbol_at
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.project.files import resolved
from rules_dsl.runtime import member_key

FILES = sorted([*RULESETS.glob("*.rules"), *SAMPLES.glob("*.rules")])


def mentions(path):
    """Each name that the checker met in the file, with the place of its last letter."""
    workspace, path = Workspace(), resolved(path)
    index, document = workspace.index(path), workspace.document(path)
    found = workspace.check(path).analysis.mentions
    own = {m.span: m for m in found if m.span.source.path == str(path)}
    assert own
    return [(m, Place(index, document, m.span.end - 1)) for m in own.values()]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_name_has_a_hover_and_leads_to_its_definition(path):
    wrong = []
    for mention, place in mentions(path):
        found, target = symbol_at(place), definition(place)
        is_explained = found and target and hover(place)[1]
        # The checker gives an output's rule, and an input itself; the editor goes one step further.
        goes_further = found and found[1].role in ("output", "roll", "input", "column")
        if not is_explained or not (goes_further or target.start == mention.definition.start):
            wrong.append((mention.span.line, mention.span.text))
    assert wrong == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_name_that_is_used_would_have_been_offered(path):
    missed = []
    for mention, place in mentions(path):
        if mention.span != mention.definition:
            offered = {member_key(offer.symbol.name) for offer in complete(place).offers}
            if member_key(mention.span.text.rpartition(".")[2].strip('"')) not in offered:
                missed.append((mention.span.line, mention.span.text))
    assert missed == []
