"""One sentence for several steps of a kind: the set-up of a fight, or outputs that are copied."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from rules_dsl.model.expressions import Const, Field, Local
from rules_dsl.model.steps import Let, Step, Track
from rules_dsl.model.types import FLAG, Answer, CollectionOf, Record, strip_optional
from rules_dsl.prose.binding import Binding
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.terms import Words, fill, listed, sentence_case


def copied_from(step: Step) -> Local | None:
    """The result or row from which the step takes a part under the same name."""
    if isinstance(step, Let) and isinstance(part := step.value, Field) and part.name == step.name:
        is_answer = isinstance(strip_optional(part.base.type), Answer)
        return part.base if is_answer and isinstance(part.base, Local) else None
    return None


def run_of(step: Step) -> Hashable:
    """Neighbours for which this is equal share a sentence."""
    return Track if isinstance(step, Track) else copied_from(step) or step


def carried_over(steps: Sequence[Let], speaker: Speaker) -> Words:
    source = copied_from(steps[0])
    assert source
    names = listed([[speaker.term(step.name)] for step in steps])
    return fill("carry over {} from {}", names, speaker.owner(source))


def set_up(tracks: Sequence[Track], speaker: Speaker) -> Words:
    """`start with hull and fuel at 8. Hull cannot go below 0`."""

    def names(steps: Sequence[Track]) -> Words:
        return listed([speaker.at(Local(step.name, step.type)) for step in steps])

    alike = [(start, list(run)) for start, run in groupby(tracks, lambda t: _start(t, speaker))]
    starts = [[*names(run), *start] for start, run in alike]
    said = listed(starts)
    if starts[1:] and len(starts) < len(tracks):
        gap = "; " if starts[2:] else ", "
        said = [word for start in starts[:-1] for word in (*start, gap)] + ["and ", *starts[-1]]
    limited: dict[tuple[str, ...], list[Track]] = {}
    for track in tracks:
        if limits := _limits(track, speaker):
            limited.setdefault(tuple(limits), []).append(track)
    for ends, steps in limited.items():
        stop = " " if "".join(said).endswith(".”") else ". "
        said += [stop, *sentence_case(names(steps)), " cannot go ", *ends]
    return ["start with ", *said]


def _start(track: Track, speaker: Speaker) -> Words:
    if track.value.type is FLAG and isinstance(track.value, Const):
        return [" in effect" if track.value.value else " not in effect"]
    type = strip_optional(track.type)
    is_const = isinstance(track.value, Const) and not isinstance(type, CollectionOf)
    value = speaker.at(track.value, Binding.NOUN if is_const else Binding.SUM)
    return [" as " if isinstance(type, CollectionOf | Record) else " at ", *value]


def _limits(track: Track, speaker: Speaker) -> Words:
    ends = ("below ", track.low), ("above ", track.high)
    return listed([[side, *speaker.at(end)] for side, end in ends if end], "or")
