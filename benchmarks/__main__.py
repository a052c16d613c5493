"""`python -m benchmarks`: runs the groups of rows that are named, and prints the table."""

from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec

import click

from benchmarks.table import HEADER, machine

GROUPS = (
    "move",
    "move_in_node",
    "party",
    "odds",
    "questions",
    "rounds",
    "long_duel",
    "large_games",
    "best_play",
    "balancing",
    "startup",
    "scaling",
    "importing",
    "lookup",
    "playground",
    "screen",
)
# The packages that a group is timed beside, each with the module that it installs.
PEERS = {
    "move": {"zen-engine": "zen"},
    "odds": {"icepool": "icepool", "dyce": "dyce"},
    "questions": {"icepool": "icepool"},
    "balancing": {"icepool": "icepool"},
    "rounds": {"icepool": "icepool", "stormpy": "stormpy"},
    "long_duel": {"stormpy": "stormpy"},
    "large_games": {"stormpy": "stormpy"},
    "best_play": {"stormpy": "stormpy"},
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
def main(groups: tuple[str, ...]) -> None:
    """Print the benchmark table in Markdown: all of it, or the groups that are named."""
    groups = groups or GROUPS
    peers = {name: module for group in groups for name, module in PEERS.get(group, {}).items()}
    if missing := [name for name, module in peers.items() if find_spec(module) is None]:
        raise click.ClickException(
            f"not installed: {', '.join(missing)}. `make bench` installs every peer."
        )
    click.echo(HEADER)
    # A new process for each group, so that none pays for the imports or the garbage of another.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as processes:
        for group in groups:
            for row in processes.submit(import_module(f"benchmarks.{group}").rows).result():
                click.echo(row.markdown())
    click.echo(f"\n{machine([*peers, 'lark'])}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
