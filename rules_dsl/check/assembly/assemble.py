"""Gathers one ruleset from its files: what it includes, and the base that it changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Label, Problems, did_you_mean
from rules_dsl.basics.edits import Hint
from rules_dsl.basics.source import Source, Span
from rules_dsl.check.assembly.amend import amended
from rules_dsl.check.assembly.clashes import Clash, without_replace
from rules_dsl.check.lints.characters import warn_of_control_characters
from rules_dsl.syntax import tree
from rules_dsl.syntax.parser import parse

# Opens the file that an `extends` or `include` line names. The same file gives the same Source.
# Raises Abandon, having reported why it cannot.
OpenFile = Callable[[tree.Setting, str, Problems], Source]

_INHERITED = ("die", "source", "license")


class Assembled(NamedTuple):
    head: tree.Head | tree.Broken
    settings: dict[str, tree.Setting]
    declarations: list[tree.Declaration]
    base: "Assembled | None"
    clashes: tuple[Clash, ...] = ()


@dataclass
class Assembler:
    """If `forgiving`, it recovers from half-typed lines, missing files and a missing `ruleset`."""

    open_file: OpenFile
    problems: Problems
    forgiving: bool = False
    clashes: list[Clash] = field(default_factory=list)
    included: set[Source] = field(default_factory=set)

    def ruleset(self, source: Source, chain: tuple[Source, ...] = ()) -> Assembled:
        """Raises Abandon if a file is missing, since every name in it would then be unknown."""
        head, own = self._headed(self._parsed(source))
        chain = (*chain, source)
        settings: dict[str, tree.Setting] = {}
        stated = head.settings if isinstance(head, tree.Head) else ()
        includes = [setting for setting in stated if setting.keyword == "include"]
        for setting in (line for line in stated if line.keyword != "include"):
            if (first := settings.setdefault(setting.keyword, setting)) is not setting:
                message = f"`{setting.keyword}` is stated twice"
                also = [Label(first.span)]
                self.problems.report("duplicate", setting.span, message, "Remove one.", also=also)
        extends = settings.get("extends")
        try:
            base = self.ruleset(self._open(extends, chain), chain) if extends else None
        except Abandon:
            if not self.forgiving:
                raise
            base = None
        own += self._parts(includes, chain)
        if base is None:
            return Assembled(head, settings, self._apply([], own, None), None)
        inherited = [replace(d, inherited=True) for d in base.declarations if d.kind != "example"]
        kept = {key: base.settings[key] for key in _INHERITED if key in base.settings}
        merged = self._apply(inherited, own, head)
        return Assembled(head, kept | settings, merged, base, tuple(self.clashes))

    def _parsed(self, source: Source) -> tree.File:
        warn_of_control_characters(source, self.problems)
        return parse(source, self.problems, self.forgiving)

    def _headed(self, file: tree.File) -> tuple[tree.Head | tree.Broken, list[tree.Declaration]]:
        items = file.declarations
        heads = [item for item in items if isinstance(item, tree.Head)]
        start = items[0].span if items else Span(file.source, 0, 0)
        if not heads and self.forgiving:
            return tree.Head(span=start, extent=start), list(items)
        broken = [item for item in items if isinstance(item, tree.Broken)]
        if not heads and broken and (broken[0] is items[0] or "ruleset" in broken[0].span.text):
            text = broken[0].extent.text
            if not text.startswith("ruleset") or "extend" in text or "include" in text:
                raise Abandon  # it is unknown which files belong to this one
            return broken[0], [item for item in items if item is not broken[0]]
        if not heads:
            hint = (
                'Begin it with `ruleset "Title"`. If it is part of a ruleset, `include` it there.'
            )
            raise self.problems.report("syntax", start, "this file has no `ruleset` line", hint)
        if heads[0] is not items[0] and items[0].kind != "broken":
            message = "`ruleset` must come first"
            self.problems.report("syntax", heads[0].span, message, "Move it to the top.")
        for again in heads[1:]:
            message = "a file holds one ruleset"
            self.problems.report("duplicate", again.span, message, "Give this one its own file.")
        return heads[0], [item for item in items if not isinstance(item, tree.Head)]

    def _open(self, setting: tree.Setting, chain: tuple[Source, ...]) -> Source:
        assert isinstance(setting.value, tree.Text)
        source = self.open_file(setting, setting.value.plain or "", self.problems)
        if source in chain:
            circle = " → ".join(part.path for part in (*chain[chain.index(source) :], source))
            message = f"these files go in a circle: {circle}"
            raise self.problems.report("cycle", setting.span, message, "Remove this line.")
        if len(chain) > limits.NESTING:
            message = f"more than {limits.NESTING} rulesets extend one another"
            raise self.problems.report("limit", setting.span, message, "Merge some of them.")
        return source

    def _parts(
        self, includes: list[tree.Setting], chain: tuple[Source, ...]
    ) -> list[tree.Declaration]:
        """The declarations of the included files. Each file counts once, with those of the base."""
        items, found = [], 0
        for setting in includes:
            with suppress(Abandon):
                part = self._open(setting, chain)
                items += [] if part in self.included else self._included(part, setting)
                self.included.add(part)
                found += 1
        if found < len(includes) and not self.forgiving:
            raise Abandon
        return items

    def _included(self, source: Source, setting: tree.Setting) -> list[tree.Declaration]:
        items = list(self._parsed(source).declarations)
        for head in (item for item in items if isinstance(item, tree.Head)):
            for again in (line for line in head.settings if line.keyword in ("include", "extends")):
                self._open(again, (setting.span.source, source))
            message = f"{source.path} is a ruleset of its own, so it cannot be included"
            hint = "Use `extends`, or remove its `ruleset` line."
            raise self.problems.report("file", setting.span, message, hint)
        return items

    def _apply(
        self,
        base: list[tree.Declaration],
        own: list[tree.Declaration],
        house: tree.Declaration | None,
    ) -> list[tree.Declaration]:
        merged = list(base)
        places = {key: number for number, item in enumerate(base) if (key := _key(item))}
        replaced: dict[str, Span] = {}
        added: list[tree.Declaration] = []
        for item in own:
            key = _key(item)
            place = places.get(key or "")
            for clash in (clash for clash in self.clashes if _key(clash.own[0]) == key):
                clash.own.append(item)
            with suppress(Abandon):
                if not key or not (item.replaces or item.kind == "amend" or place is not None):
                    added.append(item)
                elif place is None:
                    if item.kind != "amend":
                        added.append(item)
                    raise self._missing_target(item, list(places), house is not None)
                elif isinstance(item, tree.Amend):
                    if merged[place].kind != "broken":
                        merged[place] = amended(merged[place], item, self.problems)
                elif item.kind == "section" and not item.replaces:
                    added.append(item)
                else:
                    self._check_once(item, replaced.setdefault(key, item.span))
                    if not item.replaces and item.kind != "broken":
                        files = {each.span.source for each in base}
                        self.clashes.append(Clash([item], base[place], files))
                    merged[place] = item
        return merged + _under_own_section(added, base, house)

    def _check_once(self, item: tree.Declaration, first: Span) -> None:
        if first != item.span:
            at, also = (tree.name_of(item) or item).span, [Label(first)]
            message = "this is replaced twice"
            raise self.problems.report("duplicate", at, message, "Remove one.", also=also)

    def _missing_target(self, item: tree.Declaration, known: list[str], has_base: bool) -> Abandon:
        verb = "amend" if item.kind == "amend" else "replace"
        at = (tree.name_of(item) or item.title or item).span
        if not has_base:
            message = f"there is no base to {verb} anything in"
            hint = 'Name the base under `ruleset`: `extends "base.rules"`.'
            return self.problems.report("house-rule", at, message, hint)
        hint = did_you_mean(_key(item) or "", known, f"To add it, declare it without `{verb}`.")
        if item.kind == "example":
            hint = "The base's examples are not inherited. Remove `replace`."
        elif item.kind in ("chart", "strategy"):  # the base may have given its own another title
            hint = Hint(hint, without_replace(item))
        message = f"the base has no `{at.text}` to {verb}"
        return self.problems.report("unknown-name", at, message, hint)


def _key(item: tree.Declaration) -> str | None:
    """What a house rule finds a declaration by: its name, or else its kind and title."""
    if name := tree.name_of(item):
        return name.text
    return f'{item.kind} "{item.title.span.text[1:-1]}"' if item.title else None


def _under_own_section(
    added: list[tree.Declaration], base: list[tree.Declaration], house: tree.Declaration | None
) -> list[tree.Declaration]:
    """Heads what house rules add with a section, lest it seem part of the base's last one."""
    first = next((item for item in added if item.kind not in ("example", "measure", "value")), None)
    has_sections = any(item.kind == "section" for item in base)
    if not (house and first and has_sections) or first.kind == "section":
        return added
    title = tree.Text(house.span, ("House rules",))
    return [tree.Section(span=house.span, extent=house.span, title=title), *added]
