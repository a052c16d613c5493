"""`rules lsp`."""

import sys

import click


@click.command("lsp")
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors pass it."
)
def command() -> None:
    """Serve an editor: messages as you type, hover, completion and more.

    Your editor starts this command itself, and speaks the Language Server Protocol with it on
    standard input and output.

    \b
    Example, as the server's command in an editor's settings:
      rules lsp
    """
    from rules_dsl.lsp.server import serve

    if sys.stdin.isatty():
        click.echo("This command is for editors, and now waits for one. Ctrl-D ends it.", err=True)
    raise SystemExit(serve())
