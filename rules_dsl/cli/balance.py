"""`rules odds --top`, `--bottom`, `--find` and `--levers`."""

from functools import partial

import click

from rules_dsl.cli.game import checking_options
from rules_dsl.cli.sweep import Asked, show_figures, show_table, work_out
from rules_dsl.cli.terminal import show
from rules_dsl.publish.odds import balance as formats
from rules_dsl.publish.odds.sweeps import as_csv
from rules_dsl.questions import searches
from rules_dsl.questions.levers import levers_of


def rank(asked: Asked, most: int, from_the_lowest: bool) -> None:
    with checking_options():
        sweep = asked.sweep(asked.shown, as_list=True)
        searches.require_order(sweep.chart.shows[0])
    figures = work_out(asked, sweep.figures)
    ranking = searches.ranking(figures, most, from_the_lowest)
    show_figures(
        asked,
        figures,
        partial(formats.ranking_document, ranking, asked.given),
        partial(as_csv, figures, asked.given, list(ranking.places)),
        lambda: _show(formats.ranking_listing(ranking, from_the_lowest)),
    )


def find(asked: Asked, typed: str) -> None:
    with checking_options():
        target = searches.read_target(typed)
        shows = [target.sought, *asked.shown]
        sweep = asked.sweep(shows, as_list=True, target=target.value, option="--find")
        searches.require_order(sweep.chart.shows[0])
    search = searches.search(work_out(asked, sweep.figures), target)
    rows = [row for finding in search.findings for row in finding.found]
    if asked.to_csv and any(finding.undecided for finding in search.findings):
        click.echo("\n".join(formats.search_listing(search).remarks), err=True)
    show_figures(
        asked,
        search.figures,
        partial(formats.search_document, search, asked.given),
        partial(as_csv, search.figures, asked.given, rows),
        lambda: _show(formats.search_listing(search)),
    )


def levers(asked: Asked, typed: str) -> None:
    with checking_options():
        sweep = asked.sweep([typed], option="--levers", will_change=True)
        searches.require_order(sweep.chart.shows[0], may_be_a_step=False)
    found = work_out(asked, partial(levers_of, sweep))
    show_figures(
        asked,
        found.figures,
        partial(formats.levers_document, found, asked.given),
        partial(formats.levers_csv, found),
        lambda: _show(formats.levers_listing(found)),
    )


def _show(listing: formats.Listing) -> None:
    show(listing.opening)
    if listing.rows:
        show("")
        show_table(listing.headers, listing.is_right, listing.rows, listing.bars, "faint")
    if listing.remarks:
        show("\n".join(["", *listing.remarks]))
