"""The one reason that is shown for all the refused calls of a question."""

_AND_OTHERS = " (among other reasons)"


def with_reason(known: str, reason: str) -> str:
    """The first reason for a refusal, which says so once there are others."""
    if reason in (known, "") or known.endswith(_AND_OTHERS):
        return known
    return known + _AND_OTHERS if known else reason
