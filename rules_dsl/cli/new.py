"""`rules new`."""

import re
from pathlib import Path

import click

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.cli.terminal import paint, show
from rules_dsl.project.files import DEFAULT_FOLDER, SUFFIX, engine_name, file_problem, name_problem
from rules_dsl.project.saving import save

_STARTER = Path(__file__).with_name("starter.rules")


def _checked_name(ctx: click.Context, argument: click.Parameter, typed: str) -> str:
    name = typed.strip().removesuffix(SUFFIX)
    if not name or not all(f"a{letter}".isidentifier() or letter in " -'" for letter in name):
        raise click.BadParameter("use letters, digits, spaces, `-` and `_`, as in `my_game`.")
    path = Path(name + SUFFIX)
    if problem := name_problem(path):
        better = f"game_{engine_name(path).strip('_') or 1}"
        raise click.BadParameter(f"{problem.message}. Try `rules new {better}`.")
    return name


@click.command("new")
@click.argument("name", callback=_checked_name)
def command(name: str) -> None:
    """Start a small working ruleset in rulesets/NAME.rules.

    \b
    Example:
      rules new my_game
    """
    path = DEFAULT_FOLDER / f"{name}{SUFFIX}"
    _write_starter(path)
    typed = f'"{name}"' if re.search("[ ']", name) else name
    steps = {
        f"rules run {typed} climb wall=smooth skill=1": "roll the dice",
        f"rules run {typed} summit --times 5": "roll on a random table",
        "rules build --watch": "make the sheets on every save",
        f"rules print {typed}": "make a PDF",
    }
    show(f"{paint('Wrote', 'good')} {path}. Open it in your editor, then try:\n")
    for line, purpose in steps.items():
        show(f"  {line:<{max(map(len, steps))}}  {paint(f'# {purpose}', 'faint')}")


def _write_starter(path: Path) -> None:
    words = re.split("[ _-]+", path.stem.strip(" _-"))
    title = " ".join(word[0].upper() + word[1:] for word in words)
    text = _STARTER.read_text("utf-8").replace('"My Game"', f'"{title}"')
    for other in sorted(path.parent.glob(f"*{SUFFIX}")):
        if engine_name(other) == engine_name(path):
            hint = "Open that file, or choose another name."
            raise RulesError([file_problem(other, f"`{other}` exists already", hint)])
    save({path: text.encode()}, "Choose another name, or work in another folder.")
