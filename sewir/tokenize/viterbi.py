"""Viterbi's algorithm for two states."""

from collections.abc import Sequence


def in_runs(odds: Sequence[float], costs: Sequence[float]) -> list[bool]:
    """Decide for each item of a sequence, from its log odds and the cost of differing from the item before it.

    An item that says little by itself goes with its neighbours.
    """
    leads, lead = [], 0.0
    for own, cost in zip(odds, costs, strict=True):
        lead = own + max(-cost, min(cost, lead))
        leads.append(lead)
    verdicts, bar = [], 0.0
    for lead, cost in zip(reversed(leads), reversed(costs), strict=True):
        verdicts.append(lead > bar)
        bar = -cost if verdicts[-1] else cost
    return verdicts[::-1]
